import { sql } from 'kysely';
import type { auditApi } from '../../core/api/audit.ts';
import type { JsonObject } from '../../core/client/envelope.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { Handlers } from '../http/handler.ts';

export const auditHandlers: Handlers<typeof auditApi> = {
  list(input, { db }) {
    const entries = db
      .selectFrom('audit_entries')
      .selectAll()
      .select(sql<string>`lower(operation)`.as('operation_key'));
    const query = db
      .selectFrom(entries.as('entries'))
      .selectAll()
      .where(contains(input.q, 'actor', 'operation_key'))
      .orderBy('id', 'desc');
    return pageOf(query, input, (rows) =>
      rows.map((row) => ({
        ...row,
        at: row.created_at,
        actingFor: row.acting_for,
        input: JSON.parse(row.input) as JsonObject,
      })),
    );
  },
};
