import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { usePlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const platform = usePlatform();
const PATH = '/a%20b/c?d=e&f=%2F';

async function siteAt(name, flags = '') {
  const site = await platform.createSite({ files: { 'index.html': 'Hello' } });
  const panel = async (words) =>
    expect((await platform.panel(`${words} --site ${site.id}`)).code, words).toBe(0);
  await panel(`domains add ${name}${flags}`);
  return { ...site, panel };
}

async function hop(name, scheme, method) {
  const { status, headers } = await visit(platform.address(name, scheme) + PATH, {
    method,
    rejectUnauthorized: false,
  });
  return headers.location ? `${status} ${headers.location}` : 'stays';
}

it('forces HTTPS where there is a certificate, and keeps path, query and method', async () => {
  const site = await siteAt('a.forced.com', ' --ssl self-signed');
  await site.panel('domains add b.forced.com');
  await site.panel('redirects set --https');
  const target = platform.address('a.forced.com', 'https') + PATH;
  expect([await hop('a.forced.com'), await hop('a.forced.com', 'http', 'POST')]).toEqual([
    `301 ${target}`,
    `308 ${target}`,
  ]);
  expect([await hop('a.forced.com', 'https'), await hop('b.forced.com')]).toEqual([
    'stays',
    'stays',
  ]);

  await site.panel('redirects set --no-https');
  expect(await hop('a.forced.com')).toBe('stays');
});

it('sends every other name to one domain in a single hop, until it is cleared', async () => {
  const site = await siteAt('one.com', ' --ssl self-signed');
  await site.panel('redirects set --https --to https://www.one.com/');
  const target = `301 ${platform.address('www.one.com', 'https')}${PATH}`;
  const hops = () =>
    Promise.all([
      hop('one.com'),
      hop('one.com', 'https'),
      hop('www.one.com'),
      hop(site.hostname),
      hop('www.one.com', 'https'),
    ]);
  expect(await hops()).toEqual([target, target, target, target, 'stays']);
  expect((await platform.panel(`redirects show ${site.id}`)).stdout).toContain(
    'Redirect to\thttps://www.one.com',
  );

  await site.panel('redirects clear');
  expect(new Set(await hops())).toEqual(new Set(['stays']));
});

it("sends to a domain elsewhere on that domain's own port", async () => {
  await (await siteAt('a.away.com')).panel('redirects set --to elsewhere.example');
  expect(await hop('a.away.com')).toBe(`301 https://elsewhere.example${PATH}`);
});

it("leaves challenges that are not ours to the site's own files", async () => {
  const site = await siteAt('a.own.com');
  await platform.writeFile(site, '.well-known/acme-challenge/token', 'theirs');
  expect(await textAt(`${platform.address('a.own.com')}/.well-known/acme-challenge/token`)).toBe(
    'theirs',
  );
});

it('a domain change that the agent rejects is undone, certificate and all', async () => {
  const site = await siteAt('a.kept.com', ' --ssl self-signed');
  const before = await platform.presented('a.kept.com');
  const spec = join(platform.data, `agent/sites/${site.id}.json`);
  rmSync(spec);
  mkdirSync(spec);
  for (const words of [
    'domains delete a.kept.com --confirm a.kept.com',
    `domains add b.kept.com --site ${site.id}`,
  ]) {
    expect((await platform.panel(words)).stderr).toContain('nothing was changed');
  }
  rmSync(spec, { recursive: true });
  // Each refusal was logged, rightly, as an error, and so was any retry of the undoing.
  await platform.json(`cache mode all --site ${site.id}`);
  await expect.poll(() => platform.loggedErrors().length).toBeGreaterThanOrEqual(2);
  platform.server.output.stderr = '';
  expect((await platform.show(site)).domains).toEqual(['a.kept.com', site.hostname]);
  expect((await platform.panel('certs show a.kept.com --json')).json.status).toBe('ACTIVE');
  expect(await platform.presented('a.kept.com')).toBe(before);
  expect(await textAt(platform.address('b.kept.com'))).toContain('No site here');
});

it("a deleted site's domain is free for another", async () => {
  const old = await siteAt('a.reused.com', ' --ssl self-signed');
  const before = await platform.presented('a.reused.com');
  await old.panel(`sites delete --confirm ${old.title}`);
  await siteAt('a.reused.com');
  expect(await textAt(platform.address('a.reused.com'))).toBe('Hello');
  expect(await platform.presented('a.reused.com')).not.toBe(before);
});
