import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { watchJob } from '../../src/core/client/jobs.ts';
import { runFolderOf } from '../../src/platform/folders.ts';
import { run } from '../support/commands.ts';
import { folderWith } from '../support/folders.ts';
import { unique } from '../support/people.ts';
import { ownPlatform, usePlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const platform = usePlatform();
const AWKWARD = 'a\'b"c\\d$e#f& g';

async function database(on = platform) {
  const site = await on.createSite();
  const made = await on.json(`db create ${unique('db')} --site ${site.id}`);
  const sql = async (input) => {
    const { code, stdout, stderr } = await on.panel(`db shell ${made.id}`, { input });
    expect(code, stderr).toBe(0);
    return stdout.split('\n').slice(1, -1);
  };
  const load = (dump, more = '') =>
    on.panel(`db import ${made.id} ${join(folderWith(on.folder, { dump }), 'dump')}${more}`);
  return { ...made, site, sql, load };
}

it("lets PHP in with a new database's login, in utf8mb4, and shows it no other", async () => {
  const other = await database();
  const site = await platform.createSite({
    files: {
      'index.php': `<?php $sql = new mysqli(...json_decode($_GET['login'])); echo json_encode([$sql->query('SHOW DATABASES')->fetch_all(), $sql->query('SELECT @@character_set_database')->fetch_row()]);`,
    },
  });
  const made = await platform.json(
    `db create shop-staging --bolt ${site.boltId} --password-stdin`,
    { input: AWKWARD },
  );
  const login = encodeURIComponent(
    JSON.stringify([made.dbHost, made.dbUser, AWKWARD, made.dbName]),
  );
  expect(JSON.parse(await textAt(`${site.internalUrl}/?login=${login}`))).toEqual([
    [['information_schema'], [made.dbName]],
    ['utf8mb4'],
  ]);
  expect((await platform.json(`db show ${made.id}`)).dbPass).toBeUndefined();
  expect(
    (await platform.panel(`db shell ${made.id}`, { input: `USE ${other.dbName}` })).stderr,
  ).toContain('Access denied');
  expect((await platform.panel(`db create Shop-Staging --bolt ${site.boltId}`)).stderr).toContain(
    'already has a database',
  );
  expect(
    (await platform.json(`db create shop-staging --bolt ${site.boltId} --if-not-exists`)).id,
  ).toBe(made.id);
  expect(
    (
      await platform.panel(`api POST databases/connect --input -`, {
        input: JSON.stringify({ databaseIds: [other.id], environmentIds: [site.id] }),
      })
    ).stderr,
  ).toContain('its own Bolt');

  const asks = `mariadb -Ne 'SELECT DATABASE()' 2>&1 || true`;
  expect(await platform.shell(site, asks)).toContain('Access denied');
  await platform.json(`db connect shop-staging --site ${site.id}`);
  expect(await platform.shell(site, asks)).toBe(`${made.dbName}\n`);
  await platform.json(`db disconnect shop-staging --site ${site.id} --yes`);
  expect(await platform.shell(site, `${asks}; cat /etc/panel/databases.json`)).toMatch(
    /Access denied.*\n\[\]/,
  );

  await platform.json(`db delete ${made.id} --confirm shop-staging`);
  expect((await visit(`${site.internalUrl}/?login=${login}`)).status).toBe(500);
});

it('keeps WordPress serving through a new password, and survives its export and import', async () => {
  const site = await platform.createSite({ wordpress: true });
  await platform.json(`db update --site ${site.id} --name content --password-stdin`, {
    input: AWKWARD,
  });
  expect(
    await platform.shell(site, 'grep DB_PASSWORD wp-config.php; stat -c %a wp-config.php'),
  ).toBe(`define('DB_PASSWORD', 'a\\'b"c\\\\d$e#f& g');\n600\n`);
  const { stdout: input } = await platform.panel(`db export --site ${site.id}`);
  expect(
    (await platform.json(`db import - --site ${site.id} --replace`, { input })).size,
  ).toBeGreaterThan(0.1);
  expect(await textAt(site.internalUrl)).toContain('Hello world!');
});

it('carries emoji, bytes, views, triggers and routines to another database unchanged', async () => {
  const [source, target] = [await database(), await database()];
  const text = "Café 🙂 '\r\n; -- DEFINER=`a`@`b` utf8mb4_0900_ai_ci \\";
  const [hex, bytes] = [
    Buffer.from(text).toString('hex'),
    Buffer.from([...Array(256).keys()]).toString('hex'),
  ];
  await source.sql(`CREATE TABLE t (a TEXT, b BLOB); INSERT INTO t VALUES (x'${hex}', x'${bytes}'); CREATE VIEW v AS SELECT * FROM t;
CREATE FUNCTION f() RETURNS INT DETERMINISTIC RETURN 42; CREATE TRIGGER g BEFORE UPDATE ON t FOR EACH ROW SET NEW.a = 'changed';`);
  const path = join(platform.folder, 'out.sql.gz');
  expect((await platform.panel(`db export ${source.id} --output ${path}`)).code).toBe(0);
  expect(gunzipSync(readFileSync(path)).toString()).toContain('Café 🙂');
  // As mysqldump writes it by default, bytes and all, with the source's own name in it.
  await platform.shell(
    source.site,
    `mariadb-dump --routines --default-character-set=utf8mb4 --databases ${source.dbName} > raw.sql`,
  );
  for (const dump of [
    readFileSync(path),
    (await visit(`${source.site.internalUrl}/raw.sql`)).bytes,
  ]) {
    expect(await target.load(dump, ' --replace')).toMatchObject({ code: 0 });
    expect(await target.sql('SELECT LOWER(HEX(a)), LOWER(HEX(b)), f() FROM v')).toEqual([
      `${hex}\t${bytes}\t42`,
    ]);
    expect(await target.sql("UPDATE t SET b = ''; SELECT a FROM t")).toEqual(['changed']);
  }
});

const MYSQL_8 = `-- MySQL dump 10.13  Distrib 8.0.36, for Linux (x86_64)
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

const PHPMYADMIN = `-- phpMyAdmin SQL Dump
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

it("takes MySQL 8's and phpMyAdmin's dumps, however they were saved", async () => {
  const { load, sql } = await database();
  const windows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  for (const dump of [
    MYSQL_8,
    Buffer.from(windows(MYSQL_8), 'utf16le'),
    PHPMYADMIN,
    gzipSync(windows(PHPMYADMIN)),
  ]) {
    expect(await load(dump, ' --replace')).toMatchObject({ code: 0 });
    expect(await sql('SELECT a FROM t')).toEqual(['utf8mb4_0900_ai_ci 🙂']);
  }
});

describe('an import that does not finish', () => {
  const KEEP =
    "CREATE TABLE kept (a TEXT); INSERT INTO kept VALUES ('🙂'); CREATE VIEW w AS SELECT a FROM kept;";
  const HALF = 'DROP TABLE kept;\nCREATE TABLE half (a INT);\n';
  const isAsItWas = async ({ sql }) =>
    expect(
      await sql(
        'SELECT a FROM w UNION SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() ORDER BY 1',
      ),
    ).toEqual(['kept', 'w', '🙂']);

  it('says where and why, and leaves the database as it was', async () => {
    const db = await database();
    await db.sql(KEEP);
    const refusals = [
      [
        `${HALF}-- a comment\n\nINSERT INTO missing\nVALUES (1);\n`,
        /Line 5 of the dump: Table .*missing' doesn't exist\. The database is as it was/,
      ],
      [`${HALF}INSERT INTO half VALUES ('cut`, 'cut off in the statement at line 3'],
      [MYSQL_8.replace(/-- Dump completed.*/, ''), 'cut off: it lacks its last line', ' --replace'],
      [PHPMYADMIN.replace('COMMIT;', ''), 'lacks its last COMMIT'],
      [gzipSync(HALF + 'DO 1;\n'.repeat(20_000)).subarray(0, -9), 'gzip file is damaged'],
      [`USE a;\n${HALF}USE b;\n`, 'more than one database'],
      ['PK\x03\x04\x14\0\0\0', 'unpack it first'],
      ['', 'holds no SQL', ' --replace'],
      [`${HALF}\\! echo ran\n`, /Line 3/],
    ];
    for (const [dump, reason, more] of refusals) {
      expect(await db.load(dump, more)).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(reason),
      });
      await isAsItWas(db);
    }
  });

  async function halfway(on) {
    const db = await database(on);
    await db.sql(KEEP);
    const { json: job } = await db.load(`${HALF}DO SLEEP(600);\n`, ' --no-wait --json');
    await expect.poll(() => db.sql('SHOW TABLES')).toContain('half');
    expect(await visit(db.site.internalUrl, { method: 'POST' })).toMatchObject({
      status: 503,
      text: expect.stringContaining('maintenance'),
    });
    return { ...db, job };
  }

  it('shows the maintenance page meanwhile, and is undone when it is canceled', async () => {
    const db = await halfway(platform);
    await platform.json(`jobs cancel ${db.job.id} --yes`);
    expect((await watchJob(platform.admin.client, db.job.id)).status).toBe('canceled');
    await isAsItWas(db);
    expect((await visit(db.site.internalUrl)).status).toBe(200);
  });

  it('is undone at the next start after a crash, by the agent alone', async () => {
    const own = await ownPlatform().serve();
    const db = await halfway(own);
    const apiPid = own.apiPid();
    // Stopped first, so that the agent hears of no end of the job and dies in the middle of it.
    process.kill(apiPid, 'SIGSTOP');
    own.server.child.kill('SIGKILL');
    process.kill(apiPid, 'SIGKILL');
    await own.server.done;
    await own.launch('agent');
    await expect.poll(async () => (await visit(db.site.internalUrl)).status).toBe(200);
    const socket = join(runFolderOf(own.data), 'db/mysqld.sock');
    const { stdout } = await run('mariadb', [
      '--no-defaults',
      '-S',
      socket,
      '-u',
      db.dbUser,
      `-p${db.dbPass}`,
      db.dbName,
      '-Ne',
      'SHOW TABLES',
    ]);
    expect(stdout).toBe('kept\nw\n');
  });
});
