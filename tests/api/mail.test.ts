import { expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { MINUTE } from '../../src/core/rules/dates.ts';
import { mailOwner } from '../../src/server/mail/outbox.ts';
import { useApiServer } from '../support/api-server.ts';
import { ADMIN } from '../support/people.ts';
import { useSmtp } from '../support/smtp.ts';

const env = { PANEL_MAIL_FROM: 'hosting@example.com' };
const smtp = useSmtp(env);
const server = useApiServer(env);

const write = (subject) =>
  mailOwner(server.services, server.admin.user.account_id, { subject, paragraphs: ['Hello.'] });
const latest = () =>
  expect.poll(async () => (await server.admin.client.call(api.mail.list, {})).rows[0], {
    timeout: 30_000,
  });

it('is tried again after a passing refusal, and a subject cannot add a header', async () => {
  smtp.refusal = 451;
  await write('News\r\nBcc: other@example.com');
  await latest().toMatchObject({ status: 'pending', error: expect.stringContaining('Not now') });

  smtp.refusal = undefined;
  server.advanceClock(MINUTE);
  await latest().toMatchObject({ status: 'sent', error: null });
  expect(smtp.received).toMatchObject([
    { to: [ADMIN.email], raw: expect.stringContaining('From: Bolt Panel <hosting@example.com>') },
  ]);
  expect(smtp.received[0].raw).not.toMatch(/^Bcc/m);
});

it('is given up when the address does not exist', async () => {
  smtp.refusal = 550;
  await write('Lost');
  await latest().toMatchObject({ subject: 'Lost', status: 'failed' });
});
