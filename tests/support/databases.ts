import { join } from 'node:path';
import { expect } from 'vitest';
import { folderWith } from './folders.ts';
import { unique } from './people.ts';

/** A new database, connected to a new site. */
export async function databaseOn(on) {
  const site = await on.createSite();
  const made = await on.json(`db create ${unique('db')} --site ${site.id}`);
  const sql = async (input) => {
    const { code, stdout, stderr } = await on.panel(`db shell ${made.id}`, { input });
    expect(code, stderr).toBe(0);
    return stdout.split('\n').slice(1, -1);
  };
  const load = (dump, more = '', backup = ' --skip-backup') =>
    on.panel(
      `db import ${made.id} ${join(folderWith(on.folder, { dump }), 'dump')}${more}${backup}`,
    );
  return { ...made, site, sql, load };
}

export const MYSQL_8 = `-- MySQL dump 10.13  Distrib 8.0.36, for Linux (x86_64)
/*!50503 SET NAMES utf8mb4 */;
SET @MYSQLDUMP_TEMP_LOG_BIN = @@SESSION.SQL_LOG_BIN;
SET @@SESSION.SQL_LOG_BIN= 0;
SET @@GLOBAL.GTID_PURGED=/*!80000 '+'*/ '3e11fa47-71ca-11e1-9e33-c80aa9429562:1-5';
CREATE DATABASE /*!32312 IF NOT EXISTS*/ \`shop\` /*!40100 DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci */ /*!80016 DEFAULT ENCRYPTION='N' */;
USE \`shop\`;
CREATE TABLE \`t\` (
  \`a\` varchar(99) COLLATE utf8mb4_0900_as_cs COMMENT 'it''s; fine'
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!50003 SET collation_connection  = utf8mb4_0900_ai_ci */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 DEFINER=\`root\`@\`%\`*/ /*!50003 TRIGGER \`g\` BEFORE INSERT ON \`t\` FOR EACH ROW BEGIN
SET NEW.a = TRIM(NEW.a);
END */;;
DELIMITER ;
INSERT INTO \`t\` VALUES (' utf8mb4_0900_ai_ci 🙂 ');
SET @@SESSION.SQL_LOG_BIN = @MYSQLDUMP_TEMP_LOG_BIN;
-- Dump completed on 2026-01-01 12:00:00
`;

export const PHPMYADMIN = `-- phpMyAdmin SQL Dump
SET SQL_MODE = "NO_AUTO_VALUE_ON_ZERO";
START TRANSACTION;
SET time_zone = "+00:00";
--
-- Database: \`shop\`
--
CREATE DATABASE IF NOT EXISTS \`shop\` DEFAULT CHARACTER SET utf8mb4;
USE \`shop\`;
CREATE TABLE \`t\` (\`a\` text) ENGINE=InnoDB;
INSERT INTO \`t\` (\`a\`) VALUES
('utf8mb4_0900_ai_ci 🙂');
DELIMITER $$
CREATE DEFINER=\`root\`@\`localhost\` PROCEDURE \`p\` ()   BEGIN SELECT 1; END$$
DELIMITER ;
CREATE ALGORITHM=UNDEFINED DEFINER=\`root\`@\`localhost\` SQL SECURITY DEFINER VIEW \`v\`  AS SELECT \`t\`.\`a\` AS \`a\` FROM \`t\` ;
COMMIT;
`;
