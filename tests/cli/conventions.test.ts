import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { createUser } from '../support/people.ts';
import { freePort } from '../support/ports.ts';
import { usePlatformForCli } from '../support/use-platform.ts';

const platform = usePlatformForCli();
const panel = (...args) => platform.panel(...args);
let shop, blog;

beforeAll(async () => {
  shop = await platform.createSite({ name: 'my-shop' });
  blog = await platform.createSite({ name: 'my-blog' });
  for (const bolt of ['my-shop', 'my-blog']) await panel(`sites create Staging --bolt ${bolt}`);
});

describe('output', () => {
  it('is tab-separated rows in a pipe, with no header or colour', async () => {
    const { stdout, stderr } = await panel('sites list --search my-shop');
    expect(stdout.split('\n').find((line) => line.startsWith(`${shop.id}\t`))).toBe(
      `${shop.id}\tmy-shop\tmy-shop\tlive\tonline\t${shop.internalUrl}`,
    );
    expect(stderr).toBe('');
  });

  it('is a flat object with --json, narrowed by --fields', async () => {
    const { id, internalUrl, internalName, hostname } = shop;
    expect((await panel('sites show my-shop --json')).json).toMatchObject({
      id,
      internalUrl,
      internalName,
      hostname,
    });
    expect((await panel('sites show my-shop --json --fields id,hostname')).json).toEqual({
      id,
      hostname,
    });
    expect((await panel('sites show my-shop --fields internalUrl')).stdout).toBe(
      `${internalUrl}\n`,
    );
  });

  it('holds every page', async () => {
    const person = await createUser(platform);
    const headers = { authorization: `Bearer ${person.token}` };
    for (let n = 0; n < 205; n++) {
      const body = JSON.stringify({ name: `token ${n}` });
      await fetch(`${platform.url}/v1/tokens`, { method: 'POST', headers, body });
    }
    expect((await platform.panelAs(person, 'tokens list --json')).json).toHaveLength(205);
  });

  it.each(['tokn', 'id'])('keeps a one-time secret that --fields %s leaves out', async (field) => {
    const { code, stderr } = await panel(`tokens create ${field} --fields ${field}`);
    expect(code).toBe(0);
    const [, token] = /shown only once: (\S+)/.exec(stderr);
    expect((await platform.panelAs({ token }, 'sites list')).code).toBe(0);
  });
});

describe('a target', () => {
  it('is an id, a name in any case, an internal name or a domain', async () => {
    for (const word of [
      shop.id,
      'MY-SHOP',
      shop.internalName,
      shop.hostname,
      `${shop.internalUrl}/`,
    ]) {
      expect((await panel(`sites show ${word} --fields id`)).stdout, word).toBe(`${shop.id}\n`);
    }
  });

  it('that is ambiguous lists the candidates, and --bolt settles it', async () => {
    const { code, stderr } = await panel('sites show Staging');
    expect(code).toBe(2);
    expect(stderr).toMatch(/my-shop/);
    expect(stderr).toMatch(/my-blog/);
    expect((await panel('sites show Staging --bolt my-blog --json')).json.boltId).toBe(blog.boltId);
  });

  it('falls back on PANEL_SITE, then on the nearest link file', async () => {
    const cwd = join(platform.folder, 'project/theme');
    mkdirSync(cwd, { recursive: true });
    const title = async (env) => (await panel('sites show --fields title', { cwd, env })).stdout;
    expect((await panel('sites show', { cwd })).stderr).toContain('panel link');
    await panel('link --site my-shop', { cwd: join(cwd, '..') });
    expect([await title(), await title({ PANEL_SITE: 'my-blog' })]).toEqual([
      'my-shop\n',
      'my-blog\n',
    ]);
    await panel('db create linked', { cwd });
    expect((await panel('db show --fields name', { cwd })).stdout).toBe('linked\n');
    expect((await panel('open', { cwd })).stdout).toBe(
      `${platform.url}/bolts/${shop.boltId}/environments/${shop.id}\n`,
    );
  });
});

describe('a failure', () => {
  it.each([
    ['sites lst', 2, 'Did you mean list?'],
    ['sites list --jsno', 2, 'Did you mean --json?'],
    ['sites show 999', 3, 'No site matches "999"'],
    ['sites create abc --bolt my-shop', 2, 'The site name must be at least 6 characters long'],
    ['sites create Staging --bolt my-shop', 2, 'already'],
    ['sites create --bolt my-shop', 2, 'Site name is missing'],
    ['sites update my-shop', 2, '--title, --state'],
    ['sites delete my-shop', 2, 'Confirm with --confirm my-shop'],
    ['sites delete my-shop --confirm other', 2, 'You must confirm by entering the site name.'],
    ['bolts create other --plan gold', 2, 'plan'],
    ['cache mode fast --site my-shop', 2, 'none, static, all'],
    ['purge --site my-shop', 2, '--all'],
    ['jobs wait 1 --timeout soon', 2, '--timeout takes seconds'],
    ['tokens create a --days abc', 2, '--days: Value should be between 1 and 3650'],
    ['tui', 2, 'needs a terminal'],
  ])('of `panel %s` exits %i and says why', async (words, code, reason) => {
    expect(await panel(words)).toMatchObject({
      code,
      stdout: '',
      stderr: expect.stringContaining(reason),
    });
  });

  it('to sign in exits 4 and names the remedy', async () => {
    const { code, stderr } = await platform.panelAs({ token: 'expired' }, 'sites list');
    expect(code).toBe(4);
    expect(stderr).toContain('panel login');
  });

  it('to reach the server names it, with a stack trace only for PANEL_DEBUG=1', async () => {
    const env = { PANEL_URL: `http://127.0.0.1:${await freePort()}`, PANEL_TOKEN: 'any' };
    expect(await panel('sites list', { env })).toMatchObject({
      code: 1,
      stderr: `error: Cannot reach ${env.PANEL_URL}: nothing listens there. Is \`panel serve\` running?\n`,
    });
    expect((await panel('sites list', { env: { ...env, PANEL_DEBUG: '1' } })).stderr).toMatch(
      /\n +at /,
    );
  });
});

it('a script can run twice', async () => {
  const script = [
    'bolts create twice --if-not-exists',
    'sites create Second --bolt twice --if-not-exists',
    'tokens create twice --if-not-exists',
    'tokens revoke twice --yes --if-exists',
    'sites delete Second --bolt twice --confirm Second --if-exists',
    'bolts delete twice --confirm twice --if-exists',
  ];
  for (const words of script) {
    expect([(await panel(words)).code, (await panel(words)).code], words).toEqual([0, 0]);
  }
  expect((await panel('bolts show twice')).code).toBe(3);
});

describe('panel api', () => {
  const path = () => `environments/${blog.id}`;
  const change = (title) => JSON.stringify({ data: { attributes: { title } } });

  it.each([
    ['UTF-8', (text) => Buffer.from(text)],
    ['UTF-16, as PowerShell writes it', (text) => Buffer.from(`\uFEFF${text}\r\n`, 'utf16le')],
  ])('sends a body in %s, from a file or stdin', async (_name, encode) => {
    writeFileSync(join(platform.folder, 'change.json'), encode(change('Café from a file')));
    const fromFile = await panel(`api PATCH /v1/${path()} --input change.json`);
    const fromStdin = await panel(`api patch ${path()} --input -`, {
      input: encode(change('my-blog')),
    });
    expect([fromFile, fromStdin].map(({ json }) => json.data.attributes.title)).toEqual([
      'Café from a file',
      'my-blog',
    ]);
  });

  it('tells of malformed JSON', async () => {
    expect(await panel(`api PATCH ${path()} --input -`, { input: '{"title":' })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('JSON'),
    });
  });
});
