import type { Updateable } from 'kysely';
import { beingDeleted, conflict, notFound } from '../../core/api/errors.ts';
import { DAY, formatDateTime } from '../../core/rules/dates.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { orderLastBackups } from '../backups/backup-job.ts';
import { holdBooks, inBooks } from '../billing/books.ts';
import { handOverCertificates } from '../certificates/queries.ts';
import { withLease } from '../db/leases.ts';
import type { Db, Tables } from '../db/schema.ts';
import { unlessTaken } from '../db/unique.ts';
import { changeForGood, type Pending } from '../desired/changes.ts';
import type { Call } from '../http/handler.ts';
import { cancelJobs, enqueueOnce, startNow } from '../jobs/enqueue.ts';
import { mailOwner } from '../mail/outbox.ts';
import { timestamp, type Services } from '../services.ts';
import { renew, resumeSubscription, stopSubscription } from '../subscriptions/lifecycle.ts';
import { deleteBoltJob, siteIdsOf } from './delete-job.ts';
import { boltPlace, contentsLease, getBolt, type BoltRecord } from './queries.ts';

// An archived Bolt has `deleted_at` and `erase_at`. Once its erasure has begun, it has only the first.

function updateBolt(db: Db, id: number, values: Updateable<Tables['bolts']>): Promise<unknown> {
  return db.updateTable('bolts').set(values).where('id', '=', id).execute();
}

/** Runs `work` on the Bolt as it is now, with nothing else adding to it or taking from it. */
function withBolt<T>(
  services: Services,
  id: number,
  work: (bolt: BoltRecord) => Promise<T>,
): Promise<T> {
  return withLease(services, contentsLease(id), async () => work(await getBolt(services.db, id)));
}

/** The same for a request, whose Bolt may have changed hands while it waited. */
export function withCalledBolt<T>(
  call: Call<'bolt'>,
  work: (bolt: BoltRecord) => Promise<T>,
): Promise<T> {
  return withBolt(call, call.target.id, (bolt) => {
    if (bolt.customer_id !== call.target.customer_id) throw notFound('Bolt');
    return work(bolt);
  });
}

export async function cancelTransfers(services: Services, boltId: number): Promise<void> {
  const open = services.db
    .updateTable('transfers')
    .where('bolt_id', '=', boltId)
    .where('status', '=', 'pending')
    .where('expires_at', '>', timestamp(services));
  await open.set({ status: 'cancelled' }).execute();
}

export async function scheduleDeletion(services: Services, bolt: BoltRecord): Promise<void> {
  if (bolt.deleted_at !== null) throw conflict(beingDeleted('Bolt'));
  await inBooks(services, async (books) =>
    updateBolt(books.db, bolt.id, { delete_at: (await renew(books, bolt.id)).renewsAt }),
  );
}

export async function archive(services: Services, bolt: BoltRecord): Promise<Pending> {
  if (bolt.deleted_at !== null) return undefined;
  const [deleted_at, erase_at] = [
    timestamp(services),
    timestamp(services, services.settings.archiveDays * DAY),
  ];
  return changeForGood(services, async (db) => {
    await stopSubscription(await holdBooks(services, db), bolt.id);
    await updateBolt(db, bolt.id, { deleted_at, erase_at, delete_at: null });
    await cancelJobs({ ...services, db }, 'bolt_id', bolt.id);
    await cancelTransfers({ ...services, db }, bolt.id);
    await mailOwner({ ...services, db }, bolt.customer_id, {
      subject: `${bolt.name} has been deleted`,
      paragraphs: [
        `Its sites no longer answer. You can restore it until ${formatDateTime(erase_at)} UTC. Then its files and databases are erased.`,
      ],
      path: webPaths.archive,
    });
    const sites = db
      .updateTable('sites')
      .set({ deleted_at })
      .where('bolt_id', '=', bolt.id)
      .where('deleted_at', 'is', null);
    const siteIds = (await sites.returning('id').execute()).map(({ id }) => id);
    // Nothing of an archived site is renewed.
    for (const id of siteIds) await handOverCertificates(db, id, siteIds);
    await orderLastBackups({ ...services, db }, siteIds);
    return siteIds;
  });
}

/** Takes a Bolt out of the archive, or removes its scheduled deletion. */
export async function restoreBolt(services: Services, bolt: BoltRecord): Promise<Pending> {
  const { id, name, deleted_at, erase_at } = bolt;
  if (deleted_at === null) return void (await updateBolt(services.db, id, { delete_at: null }));
  if (erase_at === null) throw conflict('The Bolt is being erased.');
  return changeForGood(services, async (db) => {
    await unlessTaken(updateBolt(db, id, { deleted_at: null, erase_at: null }), {
      name: `Another Bolt is named ${name} now. Rename that one first.`,
    });
    // A site that was being deleted on its own has another time, and stays deleted.
    const sites = db
      .updateTable('sites')
      .set({ deleted_at: null })
      .where('bolt_id', '=', id)
      .where('deleted_at', '=', deleted_at);
    const restored = await sites.returning('id').execute();
    await resumeSubscription(await holdBooks(services, db), id);
    return restored.map((site) => site.id);
  });
}

/** Gives the job. */
export function beginErasure(services: Services, bolt: BoltRecord): Promise<number> {
  if (bolt.deleted_at === null)
    throw conflict('Only a Bolt in the archive can be erased. Delete it first.');
  return services.db.transaction().execute(async (db) => {
    await updateBolt(db, bolt.id, { erase_at: null });
    return enqueueOnce({ ...services, db }, deleteBoltJob, {
      title: `Erase Bolt ${bolt.name}`,
      input: { boltId: bolt.id },
      place: boltPlace(bolt),
      serverId: bolt.server_id,
      locks: await siteIdsOf(db, bolt.id),
    });
  });
}

/** Archives the Bolts whose term has ended, and erases those whose time in the archive is over. */
export async function attendDeletions(services: Services): Promise<void> {
  const now = timestamp(services);
  const due = services.db
    .selectFrom('bolts')
    .select('id')
    .where(({ eb, or }) => or([eb('delete_at', '<=', now), eb('erase_at', '<=', now)]));
  for (const { id } of await due.limit(20).execute()) {
    await withBolt(services, id, async (bolt) => {
      if (bolt.delete_at !== null && bolt.delete_at <= now) await archive(services, bolt);
      if (bolt.erase_at !== null && bolt.erase_at <= now)
        await startNow(services, await beginErasure(services, bolt));
    });
  }
}
