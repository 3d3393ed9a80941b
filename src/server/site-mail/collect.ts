import { sql } from 'kysely';
import { MAIL_LIMITS } from '../../core/rules/site-mail.ts';
import { nameKey } from '../../core/rules/text.ts';
import type { QueuedMail } from '../../host/mail.ts';
import {
  envelopeAddress,
  mailboxesOf,
  parseMessage,
  type Message,
} from '../../system/mail/message.ts';
import { readMessage } from '../../system/mail/reading.ts';
import type { Db } from '../db/schema.ts';
import { keepInOutbox } from '../mail/outbox.ts';
import { agentFor } from '../servers/agent-client.ts';
import { forEachServer } from '../servers/each.ts';
import { onlineServers } from '../servers/queries.ts';
import { timestamp, type Services } from '../services.ts';
import { findSite, internalDomain, type SiteRecord } from '../sites/queries.ts';
import { compose, type Stamp } from './compose.ts';
import { logMail } from './log.ts';
import { sealContent, trimMails } from './queries.ts';
import { mailRouteOf } from './route.ts';
import { maySendAs, siteAddress } from './senders.ts';

const OUTBOX_TEXT = 20_000;
const STATUSES = { relay: 'pending', outbox: 'outbox', held: 'held' } as const;

async function stampOf(
  services: Services,
  site: SiteRecord,
  mail: QueuedMail,
  message: Message,
): Promise<Stamp & { bounceTo: string }> {
  const own = siteAddress(services.settings, site);
  const [asked] = mailboxesOf(message, 'from');
  const [name, address] = [
    asked?.name ?? site.title,
    envelopeAddress(asked?.address ?? '') ?? mail.bounceTo ?? own,
  ];
  const isAllowed = await maySendAs(services, site, address);
  const isReachable = !address.endsWith(`@${internalDomain(services.settings, site)}`);
  return {
    from: { name, address: isAllowed ? address : own },
    // A contact form names the visitor as the sender, so that the answer reaches them.
    replyTo: !isAllowed && isReachable ? { name, address } : undefined,
    bounceTo:
      mail.bounceTo && (await maySendAs(services, site, mail.bounceTo)) ? mail.bounceTo : own,
    date: new Date(mail.at),
    messageId: `<${mail.key}@${own.split('@')[1]}>`,
  };
}

export async function storeMail(
  services: Services,
  site: SiteRecord,
  mail: QueuedMail,
): Promise<void> {
  const { key, recipients, subject, refusal } = mail;
  const message = parseMessage(Buffer.from(mail.content, 'base64').toString('latin1'));
  const stamp = await stampOf(services, site, mail, message);
  const content = refusal ? '' : compose(message, stamp);
  // Held if it was when it was written, and also if a change to that has yet to reach the machine.
  const status = refusal
    ? 'refused'
    : mail.isHeld
      ? 'held'
      : STATUSES[mailRouteOf(services.settings, site)];

  const isNew = await services.db.transaction().execute(async (db) => {
    const inserted = await db
      .insertInto('site_mails')
      .values({
        site_id: site.id,
        mail_key: key,
        status,
        sender: stamp.from.address,
        bounce_to: stamp.bounceTo,
        recipients: JSON.stringify(recipients),
        unsent: JSON.stringify(recipients),
        rejected: '[]',
        subject,
        search_key: nameKey([subject, ...recipients].join(' ')),
        size: content.length,
        attempts: 0,
        send_after: timestamp(services),
        error: refusal,
        content: refusal ? null : sealContent(services, content),
        created_at: mail.at,
      })
      .onConflict((known) => known.column('mail_key').doNothing())
      .returning('id')
      .executeTakeFirst();
    if (inserted && status === 'outbox')
      await keepInOutbox(
        { ...services, db },
        recipients.join(', '),
        subject,
        readMessage(message).text.slice(0, OUTBOX_TEXT),
        'outbox',
      );
    await trimMails(db, site.id);
    return inserted !== undefined;
  });
  if (isNew && status === 'outbox')
    await logMail(services, site, key, 'kept in the outbox, since no mail server is set');
}

/** Their mail stays on their machine, whose own limit then makes `mail()` fail. */
async function backedUpSites(db: Db): Promise<number[]> {
  const rows = await db
    .selectFrom('site_mails')
    .select('site_id')
    .where('status', '=', 'pending')
    .groupBy('site_id')
    .having(
      sql<boolean>`sum(size) >= ${MAIL_LIMITS.storedBytes} or count(*) >= ${MAIL_LIMITS.waitingMails}`,
    )
    .execute();
  return rows.map(({ site_id }) => site_id);
}

/** Empties one machine's queue. A mail is acknowledged only once it is stored. */
async function collectFrom(
  services: Services,
  serverId: number,
  signal: AbortSignal,
): Promise<void> {
  const { db, log } = services;
  const agent = agentFor(services, { id: serverId });
  const stuck: number[] = [];
  for (let acknowledged: string[] = []; !signal.aborted;) {
    const { mails } = await agent.call('pullMail', {
      acknowledged,
      except: [...stuck, ...(await backedUpSites(db))],
    });
    if (mails.length === 0) return;
    acknowledged = [];
    for (const mail of mails) {
      try {
        const site = await findSite(db, mail.siteId);
        if (site?.server_id === serverId) await storeMail(services, site, mail);
        acknowledged.push(mail.key);
      } catch (error) {
        // One site's mail must not stand in the way of the others'.
        stuck.push(mail.siteId);
        log.error(`A mail of site ${mail.siteId} was not stored`, error);
      }
    }
  }
}

export async function collectSiteMail(services: Services, signal: AbortSignal): Promise<void> {
  await forEachServer(await onlineServers(services.db), ({ id }) =>
    collectFrom(services, id, signal),
  );
}
