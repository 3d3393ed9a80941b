import { afterAll, beforeAll, expect, it } from 'vitest';
import { waitUntil } from '../../src/system/waiting.ts';
import { runSql } from '../parity/scenes.ts';
import { createUser } from '../support/people.ts';
import { Platform } from '../support/platform.ts';
import { useSmtp } from '../support/smtp.ts';
import { makeKey, sshClient } from '../support/ssh.ts';
import { textAt, visit } from '../support/visit.ts';

const PER_HOUR = 60;
const platform = new Platform({
  PANEL_SITE_MAIL_PER_HOUR: `${PER_HOUR}`,
  PANEL_MAIL_FROM: 'panel@host.test',
});
const smtp = useSmtp(platform.env);

const FORM = `<?php echo (int) mail($_GET['to'], $_GET['subject'], 'Text', $_GET['headers'] ?? '', $_GET['args'] ?? '');`;
let wordpress, shop, agent;

beforeAll(async () => {
  await platform.serve('--no-agent');
  agent = await platform.launch('agent');
  shop = await platform.createSite({ person: await createUser(platform) });
  await waitUntil(async () => (await platform.show(shop)).status === 'online', 30_000);
  await platform.writeFile(shop, 'form.php', FORM);
  await platform.json(`domains add shop.example.com --site ${shop.id} --ssl self-signed`);
  // No authority runs here, and a sender's domain must have been checked by one.
  runSql(platform, "update certificates set type = 'LETS_ENCRYPT' where site_id = ?", shop.id);
  wordpress = await platform.createSite({
    wordpress: true,
    adminEmail: 'editor@example.org',
    files: { 'form.php': FORM },
  });
});

afterAll(async () => {
  await platform.remove();
  expect(platform.loggedErrors()).toEqual([]);
});

const submit = (site, query) =>
  textAt(
    `${site.internalUrl}/form.php?${new URLSearchParams({ to: 'ann@example.org', ...query })}`,
  );
const listed = (site, subject) =>
  platform.json(['mail', 'list', '--site', `${site.id}`, '--search', subject]);
const arrived = (subject) => smtp.received.filter(({ raw }) => raw.includes(subject));
const log = async (site) => (await platform.panel(`logs --site ${site.id} --type mail`)).stdout;
const php = (site, code) => platform.shell(site, 'php', `<?php ${code}`);

async function arrival(subject) {
  await expect.poll(() => arrived(subject)).toHaveLength(1);
  return arrived(subject)[0];
}

it("sends WordPress's password reset from a live site, and holds it on staging", async () => {
  const askForReset = async () => {
    const form = {
      method: 'POST',
      headers: { 'content-type': 'application/x-www-form-urlencoded' },
      body: 'user_login=admin',
    };
    const { headers } = await visit(
      `${wordpress.internalUrl}/wp-login.php?action=lostpassword`,
      form,
    );
    expect(headers.location).toContain('checkemail=confirm');
  };
  await askForReset();
  const mail = await arrival('Password Reset');
  expect(mail).toMatchObject({
    to: ['editor@example.org'],
    from: `${wordpress.internalName}@host.test`,
  });
  expect(mail.raw).toContain(`From: "WordPress" <${wordpress.internalName}@host.test>`);
  expect(mail.raw).toContain('action=rp&key=');

  await platform.json(`sites update ${wordpress.id} --state staging`);
  await askForReset();
  await expect
    .poll(() => listed(wordpress, 'reset'))
    .toMatchObject([{ status: 'held' }, { status: 'sent', isKept: false }]);
  const [held] = await listed(wordpress, 'reset');
  const show = `mail show ${held.id} --site ${wordpress.id}`;
  expect((await platform.panel(show)).stdout).toContain('action=rp&key=');
  const reader = await platform.json('tokens create reader --read-only');
  const { stdout, code } = await platform.panelAs(reader, `${show} --json`);
  expect([code, stdout.includes('key=')]).toEqual([0, false]);
  expect((await platform.panel(`mail show ${held.id} --site ${shop.id}`)).code).toBe(3);
  expect(await log(wordpress)).toMatch(/to editor@example.org ".*Password Reset" held/);

  const send = `mail send ${held.id} --site ${wordpress.id} --yes`;
  expect((await platform.panel(send)).stderr).toContain('staging site is held');
  // Becoming live does not send what was held, or it would be here before the test mail.
  await platform.json(`sites update ${wordpress.id} --state live`);
  await platform.json(`mail test --site ${wordpress.id}`);
  expect(arrived('Password Reset')).toHaveLength(1);
  expect(await platform.json(send)).toMatchObject({ status: 'sent' });
  expect(arrived('Password Reset')).toHaveLength(2);
});

it('sends from SSH and from a cronjob, and gives the site no password of the relay', async () => {
  const key = makeKey(platform.folder);
  await platform.json(`access set keys --site ${shop.id}`);
  await platform.json(`ssh-keys add ${key.path}.pub --site ${shop.id}`);
  await sshClient(await platform.show(shop), key).run(
    'ssh',
    `php -r 'mail("ann@example.org", "From SSH", "Text");'`,
  );
  await arrival('From SSH');
  const command = `php -r 'mail("ann@example.org", "From cron", "Text");'`;
  const job = await platform.json([
    'cron',
    'create',
    '--site',
    `${shop.id}`,
    '--schedule',
    '0 0 1 1 *',
    '--command',
    command,
  ]);
  await platform.json(`cron run ${job.id}`);
  await arrival('From cron');
  await expect
    .poll(() => log(shop))
    .toMatch(/mail (\w+) to ann@example.org "From cron" taken\n.* mail \1 sent/);
  expect(await platform.shell(shop, 'env; php -i; grep -rhs "" /etc/panel')).not.toMatch(
    /ss.{1,3}word@|p@ss word/,
  );
});

it('hides Bcc, and keeps 8-bit text and lone dots', async () => {
  await php(
    shop,
    String.raw`mail('Åse <ase@bücher.example>', 'Grüße', "Blåbær 🙂\n.\nlast\r.\rline", "Cc: cc@example.org\r\nBcc: secret@example.org");`,
  );
  const { to, raw, parameters } = await arrival('Blåbær');
  expect(to).toEqual([expect.stringMatching(/^ase@/), 'cc@example.org', 'secret@example.org']);
  expect(parameters.BODY).toBe('8BITMIME');
  expect(raw).not.toContain('secret');
  expect(raw).toContain('Content-Type: text/plain; charset=UTF-8');
  expect(raw).toContain('\r\n\r\nBlåbær 🙂\r\n.\r\nlast\r\n.\r\nline\r\n');
  expect(raw.split('\r\n\r\n')[0]).toMatch(/^[\r\n -~]+$/);
  expect(await listed(shop, 'grüße')).toMatchObject([{ subject: 'Grüße' }]);
});

it("lets a site send as its own domain, and as nobody else's", async () => {
  const asShop = {
    headers: 'From: Shop <orders@shop.example.com>',
    args: '-f bounces@shop.example.com',
  };
  await submit(shop, { ...asShop, subject: 'Own name' });
  await submit(wordpress, { ...asShop, subject: 'Borrowed name' });
  const [own, borrowed] = [await arrival('Own name'), await arrival('Borrowed name')];
  expect(own.from).toBe('bounces@shop.example.com');
  expect(own.raw).toContain('From: "Shop" <orders@shop.example.com>');
  expect(borrowed.from).toBe(`${wordpress.internalName}@host.test`);
  expect(borrowed.raw).toContain(`From: "Shop" <${wordpress.internalName}@host.test>`);
  expect(borrowed.raw).toContain('Reply-To: "Shop" <orders@shop.example.com>');
});

it('makes mail() fail past a limit, says which, and spares the other sites', async () => {
  const site = await platform.createSite();
  await platform.json(`sites update ${site.id} --state development`);
  const to = (count) =>
    Array.from({ length: count }, (_none, index) => `r${index}@example.org`).join();
  const calls = [
    `'a@example.org', 'Large', str_repeat('x', 11e6)`,
    `'${to(51)}', 'Many', ''`,
    `'nobody', 'Nobody', ''`,
    `'${to(50)}', 'Fifty', ''`,
    `'${to(PER_HOUR - 49)}', 'Too many', ''`,
    `'${to(PER_HOUR - 50)}', 'The rest', str_repeat('x', 9e6)`,
  ];
  expect(await php(site, calls.map((call) => `echo (int) mail(${call});`).join(''))).toBe('000101');
  const lines = await log(site);
  for (const reason of [
    'larger than 10 MB',
    'the limit is 50',
    'no recipient',
    '60 recipients an hour',
  ])
    expect(lines).toContain(reason);
  await expect
    .poll(async () => (await listed(site, '')).map(({ status }) => status))
    .toEqual(['held', 'held', 'refused']);
  expect(await platform.panel(`mail test --site ${site.id}`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('60 recipients an hour'),
  });
  expect(await platform.json(`mail test --site ${shop.id}`)).toMatchObject({ status: 'sent' });
});

it("keeps mail while the server is away and across the agent's death, and sends it once", async () => {
  await platform.server.end('SIGTERM');
  expect(await submit(shop, { subject: 'While away' })).toBe('1');
  await agent.end('SIGKILL');
  agent = await platform.launch('agent');
  expect(await submit(shop, { subject: 'After the restart' })).toBe('1');
  await platform.serve('--no-agent');
  await arrival('After the restart');
  expect(arrived('While away')).toHaveLength(1);
});

it('puts mail in the outbox when no mail server is set, and says so', async () => {
  await platform.server.end('SIGTERM');
  delete platform.env.PANEL_SMTP_URL;
  await platform.serve('--no-agent');
  expect(
    (await platform.panel(`mail test --site ${shop.id} --to bo@example.org`)).stderr,
  ).toContain('stays in the outbox');
  expect(await platform.json('staff outbox --search bo@example.org')).toMatchObject([
    { body: expect.stringContaining("PHP's mail()") },
  ]);
  expect((await platform.panel(`mail list --site ${shop.id}`)).stderr).toContain('reaches nobody');
  expect(await listed(shop, 'while away')).toHaveLength(1);
});
