import { conflict, notFound } from '../../core/api/errors.ts';
import { siteMailApi, type SiteMail } from '../../core/api/site-mail.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { mailNotice, SENDABLE, whyUnsendable } from '../../core/rules/site-mail.ts';
import { parseMessage } from '../../system/mail/message.ts';
import { readMessage } from '../../system/mail/reading.ts';
import { waitUntil } from '../../system/waiting.ts';
import { permissionsAt } from '../access/scope.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { ownerAddress } from '../mail/outbox.ts';
import { timestamp } from '../services.ts';
import { liveAgent, refuseIfDeleted } from '../sites/live.ts';
import { sitePlace } from '../sites/queries.ts';
import { openContent, selectMails, type MailRecord } from './queries.ts';
import { mailRouteOf } from './route.ts';

const LONGEST_TEXT = 200_000;

function present({ caller, target }: Call<'site'>, row: MailRecord): SiteMail {
  const { id, status, sender, subject, size, error } = row;
  return {
    ...{ id, status, sender, subject, size, error },
    recipients: JSON.parse(row.recipients) as string[],
    isKept: row.is_kept === 1,
    environmentId: row.site_id,
    createdAt: row.created_at,
    permissions: permissionsAt(caller, sitePlace(target)),
  };
}

async function show(call: Call<'site'>, id: number): Promise<SiteMail> {
  const row = await selectMails(call.db)
    .select('content')
    .where('site_id', '=', call.target.id)
    .where('id', '=', id)
    .executeTakeFirst();
  if (!row) throw notFound('Mail');
  const mail = present(call, row);
  // A password reset's link lets its reader run code in the site.
  if (row.content === null || !mail.permissions.includes('site.run')) return mail;
  const { text, attachments } = readMessage(
    parseMessage(openContent(call, row.content).toString('latin1')),
  );
  return { ...mail, text: text.slice(0, LONGEST_TEXT), attachments };
}

export const siteMailHandlers: Handlers<typeof siteMailApi> = {
  list(input, call) {
    const all = selectMails(call.db)
      .where('site_id', '=', input.siteId)
      .where(contains(input.q, 'search_key'));
    const query = input.status ? all.where('status', '=', input.status) : all;
    return pageOf(query.orderBy('id', 'desc'), input, (rows) =>
      rows.map((row) => present(call, row)),
    );
  },

  show: ({ mailId }, call) => show(call, mailId),

  async test({ siteId, to }, call) {
    const { caller, target: site, db } = call;
    const { key } = await (
      await liveAgent(call, site)
    ).call('sendTestMail', {
      siteId,
      to:
        to ??
        (caller.kind === 'person'
          ? caller.actor.email
          : await ownerAddress(call, site.customer_id)),
      subject: `Test mail from ${site.title}`,
      text: `This was sent by PHP's mail() in ${site.title}.\n`,
    });

    const query = db.selectFrom('site_mails').select('id').where('mail_key', '=', key);
    await waitUntil(async () => (await query.executeTakeFirst()) !== undefined, 15 * SECOND);
    const stored = await query.executeTakeFirst();
    if (!stored) throw conflict("The mail was taken, and waits behind the site's earlier mail.");
    return show(call, stored.id);
  },

  async send({ mailId }, call) {
    const { target: site, settings, db } = call;
    refuseIfDeleted(site);
    const obstacle =
      whyUnsendable(await show(call, mailId)) ??
      mailNotice({ mailRoute: mailRouteOf(settings, site), state: site.state });
    if (obstacle) throw conflict(obstacle);
    await db
      .updateTable('site_mails')
      .set({
        status: 'pending',
        attempts: 0,
        rejected: '[]',
        error: null,
        send_after: timestamp(call),
      })
      .where('id', '=', mailId)
      .where('status', 'in', SENDABLE)
      .where('content', 'is not', null)
      .execute();
    return show(call, mailId);
  },
};
