import { randomUUID } from 'node:crypto';
import { storeMail } from '../../src/server/site-mail/collect.ts';
import { getSite } from '../../src/server/sites/queries.ts';

/** Stores a mail as if the site's machine had handed it over, and gives its id. */
export async function handOver({ services }, site, mail = {}) {
  const { text = 'Subject: Hello\n\nText\n', ...more } = mail;
  const key = mail.key ?? randomUUID();
  await storeMail(services, await getSite(services.db, site.id), {
    key,
    siteId: site.id,
    at: new Date(services.clock.now()).toISOString(),
    recipients: ['ann@example.org'],
    subject: 'Hello',
    isHeld: false,
    content: Buffer.from(text).toString('base64'),
    ...more,
  });
  const stored = services.db.selectFrom('site_mails').select('id').where('mail_key', '=', key);
  return (await stored.executeTakeFirstOrThrow()).id;
}
