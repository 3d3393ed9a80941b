import { sql } from 'kysely';
import { auditApi } from '../../core/api/audit.ts';
import { allOperations } from '../../core/api/registry.ts';
import type { JsonObject } from '../../core/client/envelope.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { Handlers } from '../http/handler.ts';

/** Matched here, so that the database can use its index. */
function operationsHolding(text: string): string[] {
  return ['', ...allOperations.map(({ id }) => id).filter((id) => id.toLowerCase().includes(text))];
}

export const auditHandlers: Handlers<typeof auditApi> = {
  list(input, { db }) {
    const { q, result, actor, operation, customerId, siteId, since, until } = input;
    let query = db.selectFrom('audit_entries').selectAll().where(contains(actor, 'actor'));
    if (q)
      query = query.where(({ eb, or }) =>
        or([
          contains(q, 'actor', 'ip', sql`lower(input)`),
          eb('operation', 'in', operationsHolding(q)),
        ]),
      );
    if (operation) query = query.where('operation', 'in', operationsHolding(operation));
    if (result) query = query.where('status', result === 'done' ? '<' : '>=', 400);
    if (since) query = query.where('created_at', '>=', since);
    if (until) query = query.where('created_at', '<=', `${until}T23:59:59.999Z`);
    if (siteId) query = query.where('site_id', '=', siteId);
    if (customerId)
      query = query.where(({ eb, or }) =>
        or([
          eb('acting_for', '=', customerId),
          eb('customer_id', '=', customerId),
          eb(
            'user_id',
            'in',
            db.selectFrom('users').select('id').where('customer_id', '=', customerId),
          ),
        ]),
      );
    return pageOf(query.orderBy('id', 'desc'), input, (rows) =>
      rows.map((row) => ({
        ...row,
        at: row.created_at,
        actingFor: row.acting_for,
        input: JSON.parse(row.input) as JsonObject,
      })),
    );
  },
};
