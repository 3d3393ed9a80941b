import { beforeAll, expect, it } from 'vitest';
import { usePlatform } from '../support/use-platform.ts';
import { textAt } from '../support/visit.ts';

const platform = usePlatform();
const TITLE = 'A "shop" \\ ${HOME}; é';
let site, other;

/** A request as a plug-in makes it: from inside the site, with what the environment file says. */
const PLUG_IN = `<?php $env = parse_ini_file(getenv('HOME') . '/environment.ini');
  $http = ['method' => $_GET['method'], 'content' => $_GET['body'], 'ignore_errors' => true,
    'header' => ["Authorization: Bearer {$env['api_key']}", 'Content-Type: application/json']];
  $body = file_get_contents("{$env['api_url']}/v1/{$_GET['path']}", false, stream_context_create(['http' => $http]));
  echo json_encode(['status' => (int) substr($http_response_header[0], 9), 'body' => json_decode($body)]);`;

async function request(method, path, body) {
  const query = new URLSearchParams({ method, path, body: body ? JSON.stringify(body) : '' });
  return JSON.parse(await textAt(`${site.internalUrl}/plug-in.php?${query}`));
}

const cronjob = (command, relationships) => ({
  data: {
    type: 'cronjobs',
    links: [],
    attributes: { schedule: '0 0 1 1 *', command, active: 1 },
    relationships,
  },
});
const inSite = ({ id }) => ({ environment: { data: { type: 'environments', id: `${id}` } } });

beforeAll(async () => {
  site = await platform.createSite({ files: { 'plug-in.php': PLUG_IN } });
  other = await platform.createSite();
});

it('the environment files agree, follow a change, and cannot be written', async () => {
  await platform.panel(['sites', 'update', `${site.id}`, '--title', TITLE]);
  const json = JSON.parse(await platform.shell(site, 'cat ~/environment.json'));
  const ini = JSON.parse(
    await platform.shell(
      site,
      'php',
      '<?php echo json_encode(parse_ini_file(getenv("HOME") . "/environment.ini"));',
    ),
  );
  expect(json).toMatchObject({
    id: site.id,
    bolt_id: site.boltId,
    name: TITLE,
    api_key: site.apikey,
    api_url: platform.url,
    public_dir: site.webRoot,
  });
  expect(ini).toEqual({ ...json, id: `${site.id}`, bolt_id: `${site.boltId}` });
  await expect(platform.shell(site, 'echo >> ~/environment.json')).rejects.toThrow(
    /Read-only|denied/,
  );
});

it("manages its site's cronjobs, all on one page, and purges", async () => {
  for (let n = 0; n < 16; n++)
    expect(
      (await request('POST', 'cronjobs', cronjob(`echo ${n}`, n % 2 ? inSite(site) : undefined)))
        .status,
    ).toBe(201);
  const { data } = (await request('GET', 'cronjobs')).body;
  expect(data).toHaveLength(16);
  expect(data[0].relationships).toEqual({
    environment: { data: { type: 'environments', id: site.id } },
  });
  expect(
    (await request('PATCH', `cronjobs/${data[0].id}`, { data: { attributes: { active: 0 } } })).body
      .data.attributes.active,
  ).toBe(false);
  expect((await request('DELETE', `cronjobs/${data[0].id}`)).status).toBe(204);
  expect(
    (await request('POST', `environments/${site.id}/purge_cache`, { type: 'acd' })).status,
  ).toBe(200);
});

it('can do nothing to another site', async () => {
  const { json: theirs } = await platform.panel([
    'cron',
    'create',
    '--site',
    `${other.id}`,
    '--schedule',
    '0 0 1 1 *',
    '--command',
    'true',
    '--json',
  ]);
  const attempts = [
    ['POST', 'cronjobs', cronjob('true', inSite(other))],
    ['GET', `cronjobs/${theirs.id}`],
    ['DELETE', `environments/${site.id}/cronjobs/${theirs.id}`],
    ['POST', `environments/${other.id}/purge_cache?all=1`],
    ['GET', `environments/${other.id}`],
  ];
  for (const attempt of attempts) expect((await request(...attempt)).status, attempt[1]).toBe(404);
});

it('after a refresh the old key is dead, and running PHP has the new one', async () => {
  await platform.panel(`sites api-key refresh ${site.id} --yes`);
  expect((await platform.panelAs({ token: site.apikey }, 'cron list')).code).toBe(4);
  expect((await request('GET', 'cronjobs')).status).toBe(200);
  const token = (await platform.panel(`sites api-key show ${site.id}`)).stdout.trim();
  expect((await platform.panelAs({ token }, `sites api-key show ${site.id}`)).stderr).toContain(
    'API key not found',
  );
});

it('a variable reaches PHP and commands exactly, is never shown, and goes when it is unset', async () => {
  const value = 'a\'b"c\\d$e#f& g\n${HOME} é\n[global]';
  await platform.writeFile(site, 'env.php', '<?php echo getenv("SECRET") ?: "unset";');
  const inPhp = () => textAt(`${site.internalUrl}/env.php`);
  expect(await inPhp()).toBe('unset');
  await platform.panel(`env set SECRET --site ${site.id} --value-stdin`, { input: value });
  expect([
    await inPhp(),
    await platform.shell(site, 'printf %s "$SECRET"'),
    await platform.shell(other, 'printf %s "$SECRET"'),
  ]).toEqual([value, value, '']);
  for (const words of [`env list --site ${site.id} --json`, 'staff audit --json']) {
    expect((await platform.panel(words)).stdout).toSatisfy(
      (text) => text.includes('SECRET') && !text.includes('[global]'),
    );
  }
  expect(
    (await platform.panel(`env set PATH --site ${site.id} --value-stdin`, { input: '/tmp' })).code,
  ).toBe(2);

  await platform.panel(`env unset SECRET --site ${site.id} --yes`);
  expect(await inPhp()).toBe('unset');
});
