import { ALERT_KINDS, type AlertKind } from '../../core/api/alerts.ts';
import { HOUR } from '../../core/rules/dates.ts';
import { nameKey, printable, shortened } from '../../core/rules/text.ts';
import { mailOwnersOfBackups } from '../backups/alerts.ts';
import type { RowOf } from '../db/schema.ts';
import { serially } from '../db/serially.ts';
import { forEachServer } from '../servers/each.ts';
import { refreshFacts } from '../servers/monitor.ts';
import { onlineServers } from '../servers/queries.ts';
import { timestamp, type Services } from '../services.ts';
import { CAUSES } from './causes.ts';
import { mailAlerts, postAlerts } from './send.ts';

/** A cause that returns within this time is the same alert, and is not sent again. */
const CALM = HOUR;

const LONGEST_TEXT = 300;

type AlertRow = RowOf<'alerts'>;

/** Makes the alerts of one kind match its causes. Gives those that are new. */
async function follow(services: Services, kind: AlertKind): Promise<AlertRow[]> {
  const { db, settings } = services;
  const now = timestamp(services);
  const holding = db.selectFrom('alerts').selectAll().where('cause', 'is not', null);
  const known = new Map(
    (await holding.where('kind', '=', kind).execute()).map((alert) => [alert.cause, alert]),
  );
  const update = (id: number, values: Partial<AlertRow>): Promise<unknown> =>
    db.updateTable('alerts').set(values).where('id', '=', id).execute();
  const raised: AlertRow[] = [];

  for (const { subjectId, mark = '', path, ...found } of await CAUSES[kind](services)) {
    const cause = `${kind} ${subjectId} ${mark}`;
    const text = shortened(printable(found.text), LONGEST_TEXT);
    const values = { text, text_key: nameKey(text), path, resolved_at: null };
    const alert = known.get(cause);
    known.delete(cause);
    if (alert && (alert.resolved_at !== null || alert.text !== text))
      await update(alert.id, values);
    if (alert) continue;
    const fresh = { cause, kind, subject_id: subjectId, created_at: now, post_attempts: 0 };
    const insertion = db
      .insertInto('alerts')
      .values({ ...values, ...fresh, post_after: settings.alertWebhook ? now : null })
      .onConflict((taken) => taken.doNothing());
    raised.push(...(await insertion.returningAll().execute()));
  }
  for (const { id, resolved_at } of known.values()) {
    if (resolved_at === null) await update(id, { resolved_at: now });
    else if (resolved_at < timestamp(services, -CALM)) await update(id, { cause: null });
  }
  return raised;
}

/** An alert and its mail are written together, so neither a crash nor a second server sends it twice. */
export function scanAlerts(
  services: Services,
  kinds: readonly AlertKind[] = ALERT_KINDS,
): Promise<void> {
  return serially(services.db, 'alerts', async (db) => {
    const raised: AlertRow[] = [];
    for (const kind of kinds) raised.push(...(await follow({ ...services, db }, kind)));
    await mailAlerts({ ...services, db }, raised);
    await mailOwnersOfBackups({ ...services, db }, raised);
  });
}

export async function watchCloud(services: Services, signal: AbortSignal): Promise<void> {
  await forEachServer(await onlineServers(services.db), ({ id }) => refreshFacts(services, id));
  // A stopping panel sees its agent go, and that is no news.
  if (signal.aborted) return;
  await scanAlerts(services);
  await postAlerts(services, signal);
}
