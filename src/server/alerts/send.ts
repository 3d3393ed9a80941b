import { HOUR, SECOND } from '../../core/rules/dates.ts';
import { capitalize, shortened } from '../../core/rules/text.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { ALERT_WORDS } from '../../core/views/alerts.ts';
import { tryLease } from '../db/leases.ts';
import type { RowOf } from '../db/schema.ts';
import { mailTo } from '../mail/outbox.ts';
import { timestamp, type Services } from '../services.ts';
import { presentAlert } from './handlers.ts';

type AlertRow = RowOf<'alerts'>;

const LISTED = 50;
const LONGEST_SUBJECT = 120;

/** With pauses that double up to an hour, that is a day of trying. */
const ATTEMPTS = 30;

function lineOf({ kind, text }: AlertRow): string {
  return `${capitalize(ALERT_WORDS[kind].word)}: ${text}`;
}

async function recipients({ db, settings }: Services): Promise<string[]> {
  if (settings.alertEmails) return settings.alertEmails;
  const admins = await db.selectFrom('users').select('email').where('role', '=', 'admin').execute();
  return admins.map(({ email }) => email);
}

/** One mail for all that were found together, since one fault can take down every site. */
export async function mailAlerts(services: Services, alerts: readonly AlertRow[]): Promise<void> {
  const [first] = alerts;
  if (!first) return;
  const more = alerts.length > LISTED ? [`And ${alerts.length - LISTED} more.`] : [];
  const subject = alerts.length === 1 ? lineOf(first) : `${alerts.length} things need attention`;
  for (const address of await recipients(services))
    await mailTo(services, address, {
      subject: shortened(subject, LONGEST_SUBJECT),
      paragraphs: [...alerts.slice(0, LISTED).map(lineOf), ...more],
      path: webPaths.alerts,
    });
}

/** Chat services read `text` as markup, in which a site's name could otherwise call everyone. */
function chatText(alerts: readonly AlertRow[]): string {
  const lines = alerts.map(lineOf).join('\n');
  return lines
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/(?<!\w)@/g, '@\u200b');
}

/** Gives why the webhook did not take them. Its URL may be a secret, and is never named. */
async function post(
  url: string,
  alerts: AlertRow[],
  stop: AbortSignal,
): Promise<string | undefined> {
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ text: chatText(alerts), alerts: alerts.map(presentAlert) }),
      redirect: 'manual',
      signal: AbortSignal.any([stop, AbortSignal.timeout(10 * SECOND)]),
    });
    await response.body?.cancel();
    return response.ok ? undefined : `It answered ${response.status}.`;
  } catch {
    return 'It did not answer.';
  }
}

export async function postAlerts(services: Services, signal: AbortSignal): Promise<void> {
  const { db, settings, log } = services;
  const due = db
    .selectFrom('alerts')
    .selectAll()
    .where('post_after', '<=', timestamp(services))
    .orderBy('id')
    .limit(LISTED);
  if (!settings.alertWebhook || !(await due.executeTakeFirst())) return;
  const lease = await tryLease(services, ['alert webhook']);
  if (!lease) return;
  try {
    const alerts = await due.execute();
    const failure = alerts.length > 0 && (await post(settings.alertWebhook, alerts, signal));
    if (failure) log.info(`The alert webhook will be tried again. ${failure}`);
    for (const { id, post_attempts } of alerts) {
      const pause = Math.min(30 * SECOND * 2 ** post_attempts, HOUR);
      const post_after = failure && post_attempts < ATTEMPTS ? timestamp(services, pause) : null;
      const alert = db.updateTable('alerts').where('id', '=', id);
      await alert.set({ post_after, post_attempts: post_attempts + 1 }).execute();
    }
  } finally {
    await lease.release();
  }
}
