import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { watchJob } from '../../src/core/client/jobs.ts';
import { runFolderOf } from '../../src/platform/folders.ts';
import { run } from '../support/commands.ts';
import { databaseOn, MYSQL_8, PHPMYADMIN } from '../support/databases.ts';
import { ownPlatform, usePlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const platform = usePlatform();
const database = (on = platform) => databaseOn(on);
const AWKWARD = 'a\'b"c\\d$e#f& g';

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

  it('brings back exactly what a text dump would lose, past an open transaction', async () => {
    const db = await database();
    const wide = [...Array(60).keys()].map((n) => `c${n} CHAR(200)`).join();
    await db.sql(`${KEEP} ALTER DATABASE COLLATE latin1_bin; SET innodb_strict_mode = 0, sql_mode = 'NO_AUTO_VALUE_ON_ZERO';
CREATE TABLE wide (${wide}); CREATE SEQUENCE s NOCACHE;
CREATE TABLE \`p.?\` (id INT AUTO_INCREMENT PRIMARY KEY, f FLOAT, twice INT AS (id * 2), secret INT INVISIBLE DEFAULT 1, n INT DEFAULT NEXTVAL(s)) AUTO_INCREMENT = 50;
INSERT INTO \`p.?\` (id, f, secret) VALUES (0, 1.2345678, 7);
CREATE TABLE child (p INT, FOREIGN KEY (p) REFERENCES \`p.?\` (id) ON DELETE CASCADE); INSERT INTO child VALUES (0);
CREATE TABLE past (a INT) WITH SYSTEM VERSIONING; INSERT INTO past VALUES (1); UPDATE past SET a = 2;
CREATE TABLE old (a INT) ENGINE = MyISAM; INSERT INTO old VALUES (1); CREATE TABLE merged (a INT) ENGINE = MERGE UNION = (old);
CREATE FUNCTION f() RETURNS INT DETERMINISTIC RETURN 42; CREATE VIEW \`-a\` AS SELECT f(), a FROM w;
CREATE TRIGGER g BEFORE UPDATE ON kept FOR EACH ROW SET NEW.a = 'changed'; CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO DO 1;`);
    const state = async () => [
      await platform.shell(
        db.site,
        `mariadb-dump --routines --events --skip-comments --databases ${db.dbName}`,
      ),
      await db.sql(
        'SELECT CAST(f AS DOUBLE) FROM `p.?`; SELECT a, row_start, row_end FROM past FOR SYSTEM_TIME ALL ORDER BY a; SELECT * FROM merged',
      ),
    ];
    const before = await state();
    const holder = platform.panel(`db shell ${db.id}`, {
      input: 'BEGIN; DELETE FROM kept; DO SLEEP(600);',
    });
    await expect.poll(() => db.sql('SHOW PROCESSLIST').then(String)).toContain('User sleep');
    for (const [more, backup] of [['', ''], [' --replace']]) {
      const { stderr } = await db.load(
        'DROP TABLE IF EXISTS kept;\nCREATE PROCEDURE p() DO 1;\nWRONG;',
        more,
        backup,
      );
      expect(stderr).toMatch(/Line 3 .* The database is as it was/);
      expect(await state()).toEqual(before);
    }
    expect((await holder).code).toBe(1);
    expect(await platform.json(`backups list --site ${db.site.id}`)).toMatchObject([
      { kind: 'before_import', status: 'completed' },
    ]);

    await db.sql('DROP TABLE kept');
    expect((await platform.panel(`db export ${db.id}`)).stderr).toMatch(
      /cannot be dumped.*invalid table/,
    );
    await db.sql(`CREATE TABLE ids (a INT, s BIGINT UNSIGNED AS ROW START, e BIGINT UNSIGNED AS ROW END,
PERIOD FOR SYSTEM_TIME (s, e)) WITH SYSTEM VERSIONING`);
    expect((await db.load(HALF)).stderr).toContain('ids is versioned by transaction id');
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

  it('is undone by the agent alone after a crash, and says so when not all can come back', async () => {
    const own = await ownPlatform().serve();
    const journal = join(own.data, 'agent/journal');
    const asRoot = async (sql) => {
      const MYSQL_PWD = readFileSync(join(own.data, 'agent/mariadb.password'), 'utf8').trim();
      const socket = join(runFolderOf(own.data), 'db/mysqld.sock');
      const args = ['--no-defaults', '-S', socket, '-u', 'root', '-Ne', sql];
      return (await run('mariadb', args, { env: { MYSQL_PWD } })).stdout;
    };

    const stale = await database(own);
    await stale.sql(
      `${KEEP} ALTER TABLE kept ADD b INT; CREATE TRIGGER g BEFORE UPDATE ON kept FOR EACH ROW SET NEW.b = 1; ALTER TABLE kept DROP b;`,
    );
    expect((await stale.load(`${HALF}WRONG;`)).stderr).toMatch(
      /Line 3.*The tables are as they were, but.*Unknown column 'b'/,
    );
    await isAsItWas(stale);
    const [kept] = readdirSync(journal);
    expect(readFileSync(join(journal, kept), 'utf8')).toContain('SET NEW.b = 1');

    // The dump locks its own user out, so that the view cannot come back.
    expect((await stale.load(`${HALF}SET PASSWORD = PASSWORD('other');\nWRONG;`)).stderr).toMatch(
      /Line 4.*not yet back as it was.*Access denied.*snapshot is kept/,
    );
    expect((await stale.load('DO 1;')).stderr).toContain('not yet back as it was');
    expect(await asRoot(`SELECT HEX(a) FROM ${stale.dbName}.kept`)).toBe('F09F9982\n');
    expect((await visit(stale.site.internalUrl)).status).toBe(503);
    await own.json(`db delete ${stale.id} --confirm ${stale.name} --skip-backup`);
    expect((await visit(stale.site.internalUrl)).status).toBe(200);

    const db = await halfway(own);
    const apiPid = own.apiPid();
    // Stopped first, so that the agent hears of no end of the job and dies in the middle of it.
    process.kill(apiPid, 'SIGSTOP');
    own.server.child.kill('SIGKILL');
    process.kill(apiPid, 'SIGKILL');
    await own.server.done;
    await own.launch('agent');
    await expect.poll(() => readdirSync(journal)).toEqual([kept]);
    expect((await visit(db.site.internalUrl)).status).toBe(200);
    expect(await asRoot(`SHOW TABLES IN ${db.dbName}; SHOW DATABASES LIKE '%snapshot'`)).toBe(
      'kept\nw\n',
    );
  });
});
