import { randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { MINUTE } from '../../src/core/rules/dates.ts';
import { MAIL_LIMITS } from '../../src/core/rules/site-mail.ts';
import { updateCertificate } from '../../src/server/certificates/queries.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';
import { createUser } from '../support/people.ts';
import { handOver } from '../support/site-mail.ts';
import { useSmtp } from '../support/smtp.ts';

const env = { PANEL_MAIL_FROM: 'panel@host.example.net' };
const smtp = useSmtp(env);
const server = useApiServer(env);

async function newSite(...domains) {
  const person = await createUser(server);
  const { site } = await createBolt(person);
  const call = (op, input) => person.client.call(op, { siteId: site.id, ...input });
  for (const name of domains) await call(api.domains.create, { name, www: false });
  const show = (mailId) => call(api.siteMail.show, { mailId });
  return {
    site,
    call,
    show,
    held: async (text) => show(await handOver(server, site, { text, isHeld: true })),
  };
}

it('stores a mail once, and tries again only for those who have not got it', async () => {
  const { site, call, show } = await newSite();
  smtp.refusals = { 'later@example.org': 451, 'gone@example.org': 550 };
  const mail = {
    key: randomUUID(),
    recipients: ['now@example.org', 'later@example.org', 'gone@example.org'],
  };
  const mailId = await handOver(server, site, mail);
  expect(await handOver(server, site, mail)).toBe(mailId);
  await expect
    .poll(() => show(mailId))
    .toMatchObject({ status: 'pending', error: expect.stringContaining('451 Not now') });

  // A hold, as of an import that then fails, only delays it. Another site's mail shows that a round has passed.
  await call(api.goingLive.hold);
  server.advanceClock(MINUTE);
  const other = await newSite();
  const otherId = await handOver(server, other.site, { recipients: ['gone@example.org'] });
  await expect.poll(() => other.show(otherId)).toMatchObject({ status: 'failed' });
  expect(await show(mailId)).toMatchObject({ status: 'pending' });

  smtp.refusals = {};
  await call(api.goingLive.goLive);
  await expect
    .poll(() => show(mailId))
    .toMatchObject({
      status: 'failed',
      error: expect.stringContaining('Not sent to gone@example.org.'),
    });
  await call(api.siteMail.send, { mailId });
  await expect.poll(() => show(mailId)).toMatchObject({ status: 'sent', isKept: false });
  expect(smtp.received.map(({ to }) => to)).toEqual(mail.recipients.map((address) => [address]));
  await expect(call(api.siteMail.send, { mailId })).rejects.toMatchObject({ status: 409 });
});

it('passes any charset on unchanged, wraps long lines, and drops what would steer the relay', async () => {
  const { site } = await newSite();
  const delivered = async (text) => {
    smtp.received.length = 0;
    await handOver(server, site, { text });
    await expect.poll(() => smtp.received).toHaveLength(1);
    return smtp.received[0].bytes.toString('latin1');
  };
  const headers =
    'Content-Type: text/plain; charset=ISO-8859-1\nX-SMTPAPI: {"to":[]}\nSender: a@b.example\nBCC : x@example.org,\n y@example.org\n';
  const latin = await delivered(Buffer.from(`${headers}\nbl\xe5b\xe6r\n`, 'latin1'));
  expect(latin).toContain('\r\n\r\nbl\xe5b\xe6r\r\n');
  expect(latin).not.toMatch(/smtpapi|sender|bcc|y@example/i);

  const to = Array.from({ length: 50 }, (_none, at) => `a.rather.long.name${at}@example.org`);
  const [head, body] = (await delivered(`To: ${to}\n\n${'x'.repeat(5000)}`)).split('\r\n\r\n');
  expect(head).not.toMatch(/.{999}/);
  expect(head.match(/a\.rather\S+org/g)).toEqual(to);
  expect(head).toContain('Content-Transfer-Encoding: base64');
  expect(Buffer.from(body, 'base64').toString()).toBe('x'.repeat(5000));
});

it('lets no number of sent mails push a held one out of the list', async () => {
  const { site, show, held } = await newSite();
  const { id } = await held('Subject: Order\n\nText');
  const mails = server.services.db.selectFrom('site_mails').selectAll();
  const row = await mails.where('id', '=', id).executeTakeFirstOrThrow();
  const sent = () => ({ ...row, id: undefined, mail_key: randomUUID(), status: 'sent' });
  await server.services.db
    .insertInto('site_mails')
    .values(Array.from({ length: MAIL_LIMITS.listedMails + 1 }, sent))
    .execute();
  await held('Subject: Later\n\nText');
  expect(await mails.where('site_id', '=', site.id).execute()).toHaveLength(
    MAIL_LIMITS.listedMails + 2,
  );
  expect(await show(id)).toMatchObject({ status: 'held', text: 'Text' });
});

it("keeps a sender only within the site's own domains, once an authority has checked them", async () => {
  await newSite('other.example.org');
  const { site, call, held } = await newSite('www.own.example.org', 'example.net', 'bank.example');
  const senderFor = async (from) => (await held(`From: ${from}\n\nText`)).sender;
  const { db } = server.services;
  for (const { id: domainId, name } of (await call(api.domains.list, { readonly: false })).rows) {
    const { id } = await call(api.certificates.order, { domainId, type: 'SELF_SIGNED' });
    const type = name === 'bank.example' ? 'SELF_SIGNED' : 'LETS_ENCRYPT';
    await updateCertificate(db, id, { type, expires_at: '2999' });
  }
  for (const own of ['a@own.example.org', 'a@www.own.example.org', 'a@news.example.net'])
    expect(await senderFor(own)).toBe(own);
  for (const foreign of [
    'a@other.example.org',
    'a@bank.example',
    'panel@host.example.net',
    '"a@example.net" <a@other.example.org>',
    'Nobody',
    '',
  ])
    expect(await senderFor(foreign)).toBe(`${site.internalName}@host.example.net`);
});

it('reads the text and the attachments of a held mail', async () => {
  const { held } = await newSite();
  const text = [
    'Content-Type: multipart/mixed; boundary="outer"\n',
    '--outer\nContent-Type: multipart/alternative; boundary=inner\n',
    '--inner\nContent-Type: text/html\n\n<p>Markup</p>',
    '--inner\nContent-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable\n\nbl=E5=\nb=E6r',
    '--inner--',
    '--outer\nContent-Type: text/plain\nContent-Disposition: attachment; filename="=?UTF-8?B?w6UudHh0?="\n\nFile',
    '--outer--',
  ].join('\n');
  expect(await held(text)).toMatchObject({
    status: 'held',
    text: 'blåbær',
    attachments: ['å.txt'],
  });
});

it('keeps the hold on mail until an import has ended', async () => {
  const { site, jobId } = await createBolt(server.admin, { wordpress: true });
  await server.services.db
    .updateTable('jobs')
    .set({ kind: 'import-site' })
    .where('id', '=', jobId)
    .execute();
  await expect(server.admin.client.call(api.goingLive.goLive, { siteId: site.id })).rejects.toThrow(
    'An import into this site is under way',
  );
});
