import { afterAll, beforeAll, expect, it } from 'vitest';
import { Agent } from '../../src/agent/agent.ts';
import { wordpressAddress } from '../../src/agent/rewrite/address.ts';
import { rewriteDatabase } from '../../src/agent/rewrite/database.ts';
import { asOwner } from '../../src/agent/rewrite/session.ts';
import { pointWordpress, readWordpress } from '../../src/agent/wordpress/config.ts';
import { sitePaths } from '../../src/core/rules/site-paths.ts';
import { siteSpec } from '../../src/host/specs.ts';
import { prepareFolders } from '../../src/platform/folders.ts';
import { agentSettingsOf } from '../../src/platform/parts.ts';
import { loadSettings } from '../../src/platform/settings.ts';
import { createLog } from '../../src/system/log.ts';
import { Platform } from '../support/platform.ts';

const DATABASE = { name: 'shop_db1', password: `a'b"c\\d$e#f& g` };
const MOVE = {
  urls: [{ from: 'http://old.test', to: 'https://old.test/new' }],
  paths: [{ from: '/home/me/public_html', to: '/cust/public' }],
};
const { signal } = new AbortController();
const platform = new Platform();
let agent, stack, spec;

// The agent alone and in this process, since no operation takes a move as it is.
beforeAll(async () => {
  await platform.choosePorts();
  await prepareFolders(platform.data);
  const settings = loadSettings({ data: platform.data }, platform.env);
  agent = new Agent(agentSettingsOf(settings), createLog('agent'));
  await agent.start();
  const { handlers } = agent.hosting();
  ({ stack } = agent.hosting());
  const bolt = { id: 1, revision: 1, databases: [DATABASE], connections: 1, storage: -1 };
  await handlers.applyBolt(bolt);
  spec = siteSpec.parse({
    ...{ id: 1, revision: 1, key: 'shop_1/shop_1', user: 'shop-1', domains: [] },
    ...{ internalDomain: 'shop-1.localhost', cacheMode: 'none', php: { memoryLimit: 128 } },
  });
  await handlers.applySite(spec);
});

afterAll(async () => {
  await agent.stop('stop');
  await platform.remove();
});

const load = (sql) => stack.databaseClients.load(DATABASE.name, [Buffer.from(sql)]);
const rows = (sql) =>
  asOwner(stack, DATABASE.name, signal, async (session) => {
    const [found] = await session.query({ sql, rowsAsArray: true });
    return found.map((row) => row.map(String).join('|'));
  });

it('rewrites every kind of table and column, and nothing else', async () => {
  const sized = (length) => `'s:${length}:"é http://old.test";'`;
  await load(`
    CREATE TABLE shop7_options (option_name varchar(99) PRIMARY KEY, option_value longtext);
    INSERT INTO shop7_options VALUES ('home', 'http://old.test'), ('siteurl', 'http://OLD.test/wp'), ('mail', 'me@old.test');
    CREATE TABLE \`no.key?\` (a text, b blob, at timestamp ON UPDATE current_timestamp, f float, size int AS (LENGTH(a)) STORED) ENGINE = MyISAM;
    INSERT INTO \`no.key?\` (a, b, at, f) VALUES ('//old.test 🙂', NULL, '2001-01-01', 0.1), ('//old.test 🙂', NULL, 0, 0.1),
      ('//old.test/new 🙂', CONCAT(0xff, ' /home/me/public_html'), '2002-01-01', 0.1);
    CREATE TABLE charsets (a text CHARSET latin1, b text CHARSET latin1, c text CHARSET latin1, d text CHARSET utf16, e json);
    INSERT INTO charsets VALUES (${sized(18)}, ${sized(17)}, CAST(${sized(18)} AS BINARY), ${sized(18)}, '["http:\\\\/\\\\/old.test"]');
    CREATE TABLE parent (url varchar(99) PRIMARY KEY);
    CREATE TABLE child (url varchar(99), edits int, FOREIGN KEY (url) REFERENCES parent (url) ON UPDATE CASCADE);
    INSERT INTO parent VALUES ('http://old.test/a');
    INSERT INTO child VALUES ('http://old.test/a', 0);
    CREATE TRIGGER counted BEFORE UPDATE ON child FOR EACH ROW SET NEW.edits = NEW.edits + 1;
    CREATE VIEW seen AS SELECT url FROM child;
    CREATE TABLE files (a blob);
    INSERT INTO files VALUES ('%PDF-1.7 //old.test'), (CONCAT(0xffd8ffe1000c, '//old.test')), ('s:12:"\\0 //old.test";');
    CREATE TABLE short (url varchar(16));
    INSERT INTO short VALUES ('http://old.test');
    CREATE TABLE twins (url varchar(99) PRIMARY KEY);
    INSERT INTO twins VALUES ('http://old.test'), ('https://old.test');
    CREATE TABLE many (url text) SELECT CONCAT('//old.test/', seq) AS url FROM seq_1_to_2000;
    CREATE TABLE large (a longblob) SELECT CONCAT(REPEAT(0xff, 999999), '//old.test') AS a;`);

  const { changedRows, incomplete } = await rewriteDatabase(stack, DATABASE.name, MOVE, signal);
  expect([changedRows, incomplete.sort()]).toEqual([2011, ['short', 'twins']]);
  expect(await wordpressAddress(stack, DATABASE.name, 'shop7_')).toEqual({
    home: 'https://old.test/new',
    siteurl: 'https://old.test/new/wp',
  });
  expect(await wordpressAddress(stack, DATABASE.name, 'wp_')).toBeUndefined();
  const blob = `b = CONCAT(0xff, ' /cust/public')`;
  expect(await rows(`SELECT a, ${blob}, YEAR(at), size FROM \`no.key?\``)).toEqual([
    '//old.test/new 🙂|null|2001|19',
    '//old.test/new 🙂|null|0|19',
    '//old.test/new/new 🙂|1|2002|23',
  ]);
  const moved = (length) => `s:${length}:"é https://old.test/new";`;
  expect(await rows('SELECT a, b, CAST(c AS BINARY), d, CAST(e AS BINARY) FROM charsets')).toEqual([
    [...[23, 22, 23, 23].map(moved), '["https:\\/\\/old.test\\/new"]'].join('|'),
  ]);
  const large = `a = CONCAT(REPEAT(0xff, 999999), '//old.test/new')`;
  expect(await rows(`SELECT ${large} FROM large`)).toEqual(['1']);
  expect(await rows(`SELECT a FROM files WHERE a LIKE '%/new%'`)).toEqual([
    's:16:"\0 //old.test/new";',
  ]);
  expect(await rows('SELECT * FROM short')).toEqual(['http://old.test']);
  await load('UPDATE child SET url = url');
  expect(await rows('SELECT url, edits FROM child JOIN parent USING (url)')).toEqual([
    'https://old.test/new/a|1',
  ]);
});

it('reads and points a wp-config.php without running it', async () => {
  const folder = `${sitePaths(spec.key).root}/staged`;
  const shell = (script, input) =>
    stack.sandboxes.run(spec, { program: 'sh', args: ['-ec', script, folder] }, { input });
  const write = (text) => shell('mkdir -p $0/public; cat > $0/public/wp-config.php', text);
  const constants = () =>
    shell(
      `php -r 'require $argv[1]; echo json_encode(get_defined_constants(true)["user"]);' $0/public/wp-config.php`,
    ).then(JSON.parse);
  expect(await readWordpress(stack, spec, folder)).toBeUndefined();
  await write(`<?php declare(strict_types=1);\r
    // define('DB_NAME', 'comment');\r
    define( "DB_NAME", "me_wp" );
    const DB_USER = 'me';
    define('DB_PASSWORD', getenv('PASSWORD') ?: implode(',', ['a', 'b']));
    define('WP_HOME', 'http://old.test');
    define('WPCACHEHOME', '/home/me/public_html/cache/');
    define('COOKIE_DOMAIN', '.older.test');
    define('MULTISITE', false);
    $table_prefix = 'shop7_';
    touch(__DIR__ . '/ran');`);
  expect(await readWordpress(stack, spec, folder)).toEqual({
    databaseName: 'me_wp',
    tablePrefix: 'shop7_',
    multisite: false,
    home: 'http://old.test',
  });
  await pointWordpress(stack, spec, folder, DATABASE, MOVE);
  expect(await shell('ls -A $0/public')).toBe('wp-config.php\n');
  expect(await constants()).toEqual({
    DB_NAME: DATABASE.name,
    DB_USER: DATABASE.name,
    DB_PASSWORD: DATABASE.password,
    DB_HOST: 'localhost',
    WP_HOME: 'https://old.test/new',
    WPCACHEHOME: '/cust/public/cache/',
    COOKIE_DOMAIN: '',
    MULTISITE: false,
  });

  await write(`<?php define('MULTISITE', true); $table_prefix = 'wp_';`);
  expect(await readWordpress(stack, spec, folder)).toMatchObject({ multisite: true });
  await shell('mv $0/public/wp-config.php $0/..; ln -s ../../wp-config.php $0/public');
  await expect(pointWordpress(stack, spec, folder, DATABASE, MOVE)).rejects.toThrow('a link');
});
