import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { isRoot } from '../support/folders.ts';
import { ADMIN, createUser } from '../support/people.ts';
import { recorded, statusOf } from '../support/processes.ts';
import { usePlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const platform = usePlatform({ OPERATOR_SECRET: 'only-for-the-operator' });
const SECRET = "the neighbour's secret";
let site, neighbour, forbidden;

beforeAll(async () => {
  neighbour = await platform.createSite({ wordpress: true, files: { 'secret.txt': SECRET } });
  site = await platform.createSite({ wordpress: true, person: await createUser(platform) });
  forbidden = [
    join(platform.data, neighbour.webRoot, 'secret.txt'),
    join(platform.data, 'secret.key'),
    join(platform.data, 'server/panel.db'),
    join(platform.data, 'agent/mariadb.password'),
    join(platform.data, `agent/sites/${neighbour.id}.json`),
    join(platform.env.PANEL_CONFIG_DIR, 'config.json'),
  ];
  // Each is really there, so a failure to read it means something.
  for (const path of forbidden) expect(readFileSync(path).length).toBeGreaterThan(0);
});

const RUNNERS = {
  'a web request': async (code) => {
    const name = `check-${Math.random().toString(36).slice(2)}.php`;
    await platform.writeFile(site, name, `<?php ${code}`);
    return textAt(`${site.internalUrl}/${name}`);
  },
  'panel exec': (code) => platform.shell(site, 'php', `<?php ${code}`),
};

describe.each(Object.keys(RUNNERS))('PHP in %s', (way) => {
  const php = async (expression, setUp = '') =>
    JSON.parse(await RUNNERS[way](`${setUp}; echo json_encode(${expression});`));

  it("reads its own files, and neither a neighbour's nor the platform's", async () => {
    const own = `${site.webRoot}/index.php`;
    const paths = JSON.stringify([own, `${neighbour.webRoot}/secret.txt`, ...forbidden]);
    const readable = `array_values(array_filter(${paths}, fn($p) => @file_get_contents($p) !== false))`;
    expect(await php(readable)).toEqual([own]);
    expect(await php('glob("/cust/0/*/*")')).toEqual([join(site.webRoot, '../..')]);
  });

  it("sees none of the platform's variables or processes", async () => {
    const of = (file) => `array_map(fn($f) => @file_get_contents($f), glob("/proc/*/${file}"))`;
    const seen = JSON.stringify(
      await php(`[getenv(), $_SERVER, ${of('environ')}, ${of('cmdline')}]`),
    );
    expect(seen).toContain('HOME');
    for (const word of [
      'only-for-the-operator',
      ADMIN.password,
      platform.data,
      'haproxy',
      'panel.js',
    ]) {
      expect(seen).not.toContain(word);
    }
  });

  it('opens its own database and no other', async () => {
    const setUp = 'define("SHORTINIT", true); require "wp-load.php"';
    const [own, all] = await php('[DB_NAME, $wpdb->get_col("show databases")]', setUp);
    expect(all.sort()).toEqual([own, 'information_schema'].sort());

    const asRoot = `(function () { mysqli_report(MYSQLI_REPORT_OFF);
      return (bool) @mysqli_connect("localhost", "root", ""); })()`;
    expect(await php(asRoot)).toBe(false);
  });

  it("cannot change the machine's programs or its own PHP settings", async () => {
    const targets = '["/usr/bin/x", "/etc/x", "/cust/0/x", php_ini_loaded_file() ?: "/x"]';
    expect(await php(`array_filter(${targets}, fn($p) => @fopen($p, "a"))`)).toEqual([]);
  });
});

// An ordinary user's sites share one uid, and the start-up banner says what that means.
describe.runIf(isRoot)('as root', () => {
  it("a symlink does not get a neighbour's or the platform's file served", async () => {
    const targets = [...forbidden, '/etc/passwd'];
    for (const [index, target] of targets.entries()) {
      await platform.shell(
        site,
        `ln -s '${target}' file${index}.txt; ln -s '${join(target, '..')}' dir${index}`,
      );
      for (const path of [`file${index}.txt`, `dir${index}/${target.split('/').at(-1)}`]) {
        const { status, text } = await visit(`${site.internalUrl}/${path}`);
        expect([403, 404], path).toContain(status);
        expect(text).not.toContain(SECRET);
      }
    }
  });

  it("a symlink among the site's own files is served", async () => {
    await platform.shell(site, 'echo -n own > own.txt; ln -s own.txt link.txt');
    expect(await textAt(`${site.internalUrl}/link.txt`)).toBe('own');
  });

  it('each site has its own uid, and the server and the database have given up root', async () => {
    const uids = [
      Number(await platform.shell(site, 'id -u')),
      Number(await platform.shell(neighbour, 'id -u')),
      statusOf(platform.apiPid(), 'Uid'),
      statusOf(recorded(platform.data).mariadb.main.pid, 'Uid'),
    ];
    expect(new Set(uids).size).toBe(4);
    expect(Math.min(...uids)).toBeGreaterThan(0);
  });
});
