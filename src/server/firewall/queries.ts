import { notFound } from '../../core/api/errors.ts';
import type { Db, RowOf } from '../db/schema.ts';
import type { Call } from '../http/handler.ts';

export type EventRecord = RowOf<'firewall_events'> & { domain: string };

/** Those of a domain that has been deleted are left out. */
export function selectEvents(db: Db, siteId: number) {
  return db
    .selectFrom('firewall_events')
    .innerJoin('domains', 'domains.id', 'firewall_events.domain_id')
    .selectAll('firewall_events')
    .select('domains.name as domain')
    .where('firewall_events.site_id', '=', siteId);
}

export async function getEvent({ db, target }: Call<'site'>, id: number): Promise<EventRecord> {
  const row = await selectEvents(db, target.id)
    .where('firewall_events.id', '=', id)
    .executeTakeFirst();
  if (!row) throw notFound('Event');
  return row;
}
