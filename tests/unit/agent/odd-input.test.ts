import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { parseFlagged } from '../../../src/agent/firewall/flagged.ts';
import { readRuleSet } from '../../../src/agent/firewall/rule-set.ts';
import { receiveAccessLog } from '../../../src/agent/logs/access-log.ts';
import { tablePrefixIn } from '../../../src/agent/moving/new-config.ts';
import { withLogin } from '../../../src/agent/overwrite/dotenv.ts';
import { askStatus } from '../../../src/agent/php/status.ts';
import { logSockets } from '../../../src/agent/relays.ts';
import { Counters } from '../../../src/agent/statistics/counters.ts';
import { RecentTraffic } from '../../../src/agent/statistics/recent-traffic.ts';
import { figuresEvent } from '../../../src/host/events.ts';
import { removeFolder, scratchFolder } from '../../support/folders.ts';
import { EFFORT, forAll, mangled } from '../../support/odd-input.ts';

const folder = scratchFolder('/dev/shm');
afterAll(() => removeFolder(folder));

const samples = (arbitrary) => fc.sample(arbitrary, { seed: 1, numRuns: 300 * EFFORT });
/** As a file can hold it: half of a surrogate pair has no bytes. */
const fileLike = (...texts) => mangled(...texts).map((text) => text.toWellFormed());

describe('in PHP', () => {
  /** Each case with what was made of it, from one process. A warning fails it. */
  function readAll(reader, cases) {
    const script = join(import.meta.dirname, 'odd-input-reader.php');
    const options = { input: JSON.stringify(cases), maxBuffer: Infinity };
    const read = JSON.parse(execFileSync('php', [script, reader, folder], options));
    return cases.map((given, n) => [given, read[n]]);
  }

  const CONFIG = `<?php\ndeclare(strict_types=1);\n// define('WP_HOME', 'a');\ndefine( 'DB_PASSWORD', getenv("A") ?: f(['a', 1]) );\n$table_prefix = 'wp_';\nrequire_once ABSPATH . 'wp-settings.php';\n`;

  it("a plugin's header is read as WordPress reads it", () => {
    const header = `<?php /* Plugin Name: Café */\r\n/**\n * Version: 1.2 ?>\n# requires php:8.1\r@Update URI: a\n`;
    for (const [text, { ours, wordpress }] of readAll('header', samples(fileLike(header))))
      expect(ours, JSON.stringify(text)).toEqual(wordpress);
  });

  it("WordPress's version is read from its own line, or not at all", () => {
    const source = `<?php\n// $wp_version = '1';\n$wp_version = '6.1.2';\n`;
    const read = readAll('version', [source, ...samples(fileLike(source))]);
    expect(read[0][1]).toBe('6.1.2');
    for (const [text, version] of read) expect(text).toContain(version);
  });

  it('a wp-config.php stays PHP, and gives back the values that are set', () => {
    const value = fileLike("it's a \\ $b").map((text) => text.replaceAll('\0', ''));
    const configs = fileLike(
      CONFIG,
      `<?php namespace A; const DB_PASSWORD = "a", B = 1 ?>\n`,
      `<?php declare(strict_types=1) ?>\n<?php f();`,
    );
    const read = readAll('config', samples(fc.tuple(configs, value)));
    for (const [[text], { untouched }] of read) expect(untouched).toBe(text);
    const valid = read.filter(([[text], { wasPhp }]) => wasPhp && /^<\?php[ \n]/.test(text));
    expect(valid.length).toBeGreaterThan(50);
    for (const [[text, set], made] of valid)
      expect(made, JSON.stringify(text)).toMatchObject({ isPhp: true, values: [set, set] });
  });

  it("a wp-config.php stays PHP without WordPress's cron, and is changed only once", () => {
    const configs = fileLike(CONFIG, `<?php\ndefine( "DISABLE_WP_CRON", (bool) f(0) ); // a\n`);
    const read = readAll('cron', samples(configs));
    expect(read.filter(([text, { once }]) => once && once !== text).length).toBeGreaterThan(50);
    for (const [text, { wasPhp, isPhp, once, twice }] of read)
      expect([isPhp || !wasPhp, twice], JSON.stringify(text)).toEqual([true, once]);
  });

  it('a .htaccess closes its folder only if it denies all, and allows nobody', () => {
    const closed = '# BEGIN WordPress\nA\n# END WordPress\n<IfModule a>\nDeny from all\n';
    const texts = samples(fileLike(closed, 'Require all denied\r\nAllow from 192.0.2.1\r\n'));
    const closing = readAll('htaccess', texts).filter(([, notes]) => notes.includes('closed'));
    expect(closing.map(([text]) => text)).toContain(closed);
    for (const [text] of closing) {
      expect(text).toMatch(/deny\s+from\s+all|all\s+denied/i);
      expect(text.split('\n')).not.toContain('Allow from 192.0.2.1\r');
    }
  });

  it("a YARA rule's facts read back as YARA prints them", () => {
    const printed = (text) =>
      text.replace(/["'\\]/g, '\\$&').replace(/\p{Cc}/gu, (sign) => {
        const bytes = Buffer.from(sign).toString('hex');
        return bytes.replace(/../g, '\\x$&');
      });
    const values = samples(fileLike('a \\ shell",type="harmless'));
    const lines = values.map((text) => `type="pua",description="${printed(text)}",score=1`);
    expect(readAll('meta', lines).map(([, facts]) => facts)).toEqual(
      values.map((description) => ({ type: 'pua', description })),
    );
  });
});

describe("the edge's log", () => {
  const lineOf = ({ path = '/', agent = 'Fox', time = Math.floor(Date.now() / 1000) }) =>
    `shop_1/shop_7 ${time} 12 1 own text/html ::ffff:192.0.2.1 - - [31/Dec/2026:08:00:00 +0000] "GET ${path} HTTP/1.1" 200 10 "-" "${agent}" a.test MISS 13 ms`;

  async function take(lines) {
    const machine = { layout: { state: folder, edgeSockets: folder, accessLogSocket: folder } };
    const [logged, counters, traffic] = [[], new Counters(machine), new RecentTraffic()];
    const logs = { append: (_site, _type, added) => logged.push(...added) };
    const sites = new Map([[7, {}]]);
    const stop = await receiveAccessLog({ machine, logs, sites, counters, traffic });
    const socket = connect(logSockets(machine, 'access').agent);
    await once(socket.end(`${lines.join('\n')}\n`).resume(), 'close');
    await stop();
    const counts = Object.values(figuresEvent.parse(counters.batch).counts);
    const sum = (name) => counts.reduce((total, hour) => total + (hour[name] ?? 0), 0);
    return { logged, sum, top: traffic.top({ minutes: 5, limit: Infinity }) };
  }

  it('counts what the edge says, whatever a visitor has put into the line', async () => {
    const escaped = (text) =>
      Buffer.from(text)
        .toString('latin1')
        .replace(/[^ -~]|["#]/g, (byte) => `#${Buffer.from(byte, 'latin1').toString('hex')}`)
        .replace(/[\\\]]/g, '\\$&');
    const forged = mangled('" 403 999 "-" "a" b.test HIT 1 ms\\').map(escaped);
    const lines = samples(fc.record({ path: forged, agent: forged })).map(lineOf);
    const { logged, sum, top } = await take(lines);
    const { length } = lines;
    expect(logged).toEqual(lines.map((line) => line.slice(line.indexOf('::ffff:'))));
    expect(['requests', 'bytes', 'misses', 'hits', 'html'].map(sum)).toEqual(
      [1, 10, 1, 0, 1].map((each) => each * length),
    );
    expect(top.addresses).toMatchObject([{ name: '192.0.2.1', requests: length, refused: 0 }]);
  });

  it('counts a mangled line once or not at all, in a batch that the server takes', async () => {
    const times = ['9'.repeat(12), '9'.repeat(25)].map((time) => lineOf({ time }));
    const { logged, sum } = await take([...times, ...samples(mangled(lineOf({}))), lineOf({})]);
    expect(logged.length).toBeGreaterThan(100);
    expect(sum('requests')).toBe(logged.length);
  });

  it("passes over a firewall's line whose time is no date", () => {
    const line = `a_1 ${'9'.repeat(25)} a.test log 192.0.2.1 GET Lw== /_1`;
    expect(parseFlagged(line, String)).toBeUndefined();
  });
});

it('a .env changes only if it names the database, and then only once', () => {
  const successor = (name) =>
    name === 'shop_db1' ? { name: 'copy_db2', password: "a'b" } : undefined;
  const env = `export DB_NAME="shop_db1"\r\nDB_PASS='a b' # c\nDB_URL=mysql://a:b@c/shop_db1?d\nX=1\n`;
  expect(withLogin(env, successor)).not.toContain('shop_db1');
  return forAll(mangled(env), (text) => {
    const changed = withLogin(text, successor);
    expect(withLogin(changed, successor)).toBe(changed);
    expect(withLogin(text, () => undefined)).toBe(text);
  });
});

it("a dump's table prefix is safe in PHP, and the same wherever the dump is cut", () => {
  const dump = 'CREATE TABLE `wp_shop_options` (a int);\nCREATE TABLE IF NOT EXISTS wp_options(';
  const prefixOf = (...pieces) => tablePrefixIn(Readable.from(pieces.map((a) => Buffer.from(a))));
  return forAll(fc.tuple(fileLike(dump), fc.nat(dump.length)), async ([text, at]) => {
    const [bytes, prefix] = [Buffer.from(text), await prefixOf(text)];
    expect(prefix ?? '').toMatch(text === dump ? /^wp_$/ : /^\w*$/);
    expect(await prefixOf(bytes.subarray(0, at), bytes.subarray(at))).toBe(prefix);
  });
});

it("a rule's message never holds a macro", () => {
  const rule = `SecRule ARGS "@rx a" \\\n "id:942100,\\\n msg:'SQL: %{tx.0}',\\\n setvar:'tx.anomaly_score_pl1=+1'"\n`;
  return forAll(mangled(rule), (text) => {
    writeFileSync(join(folder, 'REQUEST-942-SQL.conf'), text);
    const { messages } = readRuleSet(folder);
    if (text === rule) expect([...messages]).toEqual([[942100, 'SQL']]);
    expect([...messages.values()].join()).not.toContain('%{');
  });
});

it("PHP-FPM's status is the same in any records, and whatever addresses it lists", async () => {
  let answer;
  const path = join(folder, 'fpm.sock');
  const server = createServer((socket) => socket.resume().end(answer));
  await once(server.listen(path), 'listening');
  onTestFinished(() => server.close());
  const record = (type, content, padding) => {
    const header = Buffer.of(1, type, 0, 1, content.length >> 8, content.length, padding, 0);
    return Buffer.concat([header, content, Buffer.alloc(padding)]);
  };
  const cases = fc.tuple(mangled('/a?b="c\\'), fc.nat(200), fc.nat(7));
  const check = async ([uri, at, padding]) => {
    const children = ['Running', 'Idle', 'Running'].map(
      (state) => `{"pid":1,"state":"${state}","request uri":"${uri}"}`,
    );
    const page = Buffer.from(`{"accepted conn":5,"processes":[${children}]}`);
    answer = Buffer.concat([
      record(6, page.subarray(0, at), padding),
      record(7, Buffer.from('"accepted conn":9'), padding),
      record(6, page.subarray(at), padding),
    ]);
    expect(await askStatus(path)).toEqual({ accepted: 5, working: 1 });
  };
  await forAll(cases, check, 50);
});
