import { MINUTE } from '../../core/rules/dates.ts';
import { tryLease } from '../db/leases.ts';
import { timestamp, type Services } from '../services.ts';
import { advanceEntry, PROVIDERS } from './advance.ts';
import { CloudflareError } from './cloudflare-api.ts';
import { entryLease, selectEntries, updateEntry } from './queries.ts';

const AT_ONCE = 10;
const AFTER_FAILURE = MINUTE;

/** An entry that cannot be handled steps back, or it would hold up all behind it. */
async function inTurn(services: Services, id: number, work: () => Promise<void>): Promise<void> {
  const lease = await tryLease(services, [entryLease(id)]);
  if (!lease) return;
  try {
    await work();
  } catch (error) {
    // The edge log has those.
    if (!(error instanceof CloudflareError))
      services.log.error(`CDN entry ${id} could not be attended to`, error);
    const notBefore = error instanceof CloudflareError ? error.notBefore : undefined;
    await updateEntry(services.db, id, {
      due_at: notBefore ? new Date(notBefore).toISOString() : timestamp(services, AFTER_FAILURE),
    });
  } finally {
    await lease.release();
  }
}

/** Those whose order or domain is gone. While a site's change can be undone, its domain may come back. */
function findAbandoned(services: Services, only?: number): Promise<{ id: number }[]> {
  const { db } = services;
  const undoable = db
    .selectFrom('desired_states')
    .select('record_id')
    .where('kind', '=', 'site')
    .where('before_image', 'is not', null);
  return db
    .selectFrom('cdn_entries')
    .leftJoin('domains', 'domains.id', 'cdn_entries.domain_id')
    .select('cdn_entries.id')
    .$if(only !== undefined, (entries) => entries.where('cdn_entries.id', '=', only ?? 0))
    .where('domains.id', 'is', null)
    .where(({ eb, or }) =>
      or([eb('domain_id', 'is', null), eb('cdn_entries.site_id', 'not in', undoable)]),
    )
    .where(({ eb, or }) =>
      or([
        eb('due_at', 'is', null),
        eb('due_at', '<=', timestamp(services)),
        eb('domain_id', 'is not', null),
      ]),
    )
    .limit(AT_ONCE)
    .execute();
}

async function release(services: Services, id: number): Promise<void> {
  const { db } = services;
  // Again under the lease, since its domain may have come back.
  if ((await findAbandoned(services, id)).length === 0) return;
  const entry = await db
    .updateTable('cdn_entries')
    .set({ domain_id: null })
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirst();
  if (!entry) return;
  await PROVIDERS[entry.provider].release(services, entry);
  await db.deleteFrom('cdn_entries').where('id', '=', id).execute();
  await db
    .deleteFrom('cdn_orders')
    .where('id', '=', entry.order_id)
    .where(({ not, exists }) =>
      not(exists(db.selectFrom('cdn_entries').select('id').where('order_id', '=', entry.order_id))),
    )
    .execute();
}

/** Orders advance here, with nobody watching. */
export async function attendCdn(services: Services, signal: AbortSignal): Promise<void> {
  for (const { id } of await findAbandoned(services)) {
    if (!signal.aborted) await inTurn(services, id, () => release(services, id));
  }
  const due = await selectEntries(services.db)
    .where('due_at', '<=', timestamp(services))
    .orderBy('due_at')
    .limit(AT_ONCE)
    .execute();
  // Side by side, since each may wait for a name server that does not answer.
  if (!signal.aborted)
    await Promise.all(due.map(({ id }) => inTurn(services, id, () => advanceEntry(services, id))));
}
