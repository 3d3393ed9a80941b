import { sql, type Expression, type SqlBool } from 'kysely';
import { auditApi } from '../../core/api/audit.ts';
import type { JsonObject } from '../../core/client/envelope.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { Handlers } from '../http/handler.ts';

/** The input is JSON as it was sent, where an id may be a number or text. */
function names(member: string, ids: readonly number[]): Expression<SqlBool> {
  const endings = ids.flatMap((id) => [`"${id}"`, `${id},`, `${id}}`]);
  const tests = endings.map((ending) => contains(`"${member}":${ending}`, 'input'));
  return sql`(${sql.join([sql`1 = 0`, ...tests], sql` or `)})`;
}

export const auditHandlers: Handlers<typeof auditApi> = {
  async list(input, { db }) {
    const { q, result, actor, operation, customerId, siteId, since, until } = input;
    const operationKey = sql`lower(operation)`;
    let query = db
      .selectFrom('audit_entries')
      .selectAll()
      .where(contains(q, 'actor', operationKey, 'ip', sql`lower(input)`))
      .where(contains(actor, 'actor'))
      .where(contains(operation, operationKey));
    if (result) query = query.where('status', result === 'done' ? '<' : '>=', 400);
    if (since) query = query.where('created_at', '>=', since);
    if (until) query = query.where('created_at', '<=', `${until}T23:59:59.999Z`);
    if (siteId) query = query.where(names('siteId', [siteId]));
    if (customerId) {
      const users = db.selectFrom('users').select('id').where('customer_id', '=', customerId);
      const userIds = (await users.execute()).map(({ id }) => id);
      query = query.where(({ eb, or, and }) =>
        or([
          eb('acting_for', '=', customerId),
          eb('user_id', 'in', users),
          names('customerId', [customerId]),
          and([eb('operation', 'like', 'users.%'), names('userId', userIds)]),
        ]),
      );
    }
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
