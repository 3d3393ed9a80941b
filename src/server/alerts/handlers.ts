import { sql } from 'kysely';
import { ALERT_KINDS, alertsApi, type Alert } from '../../core/api/alerts.ts';
import { notFound } from '../../core/api/errors.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { RowOf } from '../db/schema.ts';
import type { Handlers } from '../http/handler.ts';
import { timestamp } from '../services.ts';

export function presentAlert(row: RowOf<'alerts'>): Alert {
  const { id, kind, text, path, note } = row;
  return {
    ...{ id, kind, text, path, note },
    subjectId: row.subject_id,
    acknowledgedBy: row.acknowledged_by,
    acknowledgedAt: row.acknowledged_at,
    resolvedAt: row.resolved_at,
    createdAt: row.created_at,
  };
}

/** The kinds are declared with the gravest first. */
const GRAVITY = sql`case kind ${sql.join(
  ALERT_KINDS.map((kind, rank) => sql`when ${sql.lit(kind)} then ${sql.lit(rank)}`),
  sql` `,
)} end`;

export const alertHandlers: Handlers<typeof alertsApi> = {
  list({ state, alertId, ...input }, { db }) {
    let query = db
      .selectFrom('alerts')
      .selectAll()
      .where(contains(input.q, 'text_key', 'kind'));
    if (alertId) query = query.where('id', '=', alertId);
    else query = query.where('resolved_at', state === 'resolved' ? 'is not' : 'is', null);
    if (state === 'new') query = query.where('acknowledged_at', 'is', null);
    if (state === 'open') query = query.orderBy(sql`acknowledged_at is not null`);
    if (state !== 'resolved') query = query.orderBy(GRAVITY);
    return pageOf(query.orderBy('id', 'desc'), input, (rows) => rows.map(presentAlert));
  },

  async acknowledge({ alertId, note }, call) {
    const alert = await call.db
      .updateTable('alerts')
      .set({ note, acknowledged_by: call.caller.actor.email, acknowledged_at: timestamp(call) })
      .where('id', '=', alertId)
      .returningAll()
      .executeTakeFirst();
    if (!alert) throw notFound('Alert');
    return presentAlert(alert);
  },
};
