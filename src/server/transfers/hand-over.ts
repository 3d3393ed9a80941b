import { beingDeleted, conflict } from '../../core/api/errors.ts';
import { holdBooks } from '../billing/books.ts';
import type { BoltRecord } from '../bolts/queries.ts';
import {
  selectCertificates,
  updateCertificate,
  waitingDomainsOf,
} from '../certificates/queries.ts';
import type { Db } from '../db/schema.ts';
import { unlessTaken } from '../db/unique.ts';
import { endAllAccess } from '../members/revoke.ts';
import { customersOn } from '../servers/placement.ts';
import type { Services } from '../services.ts';
import { resumeForNewOwner, stopSubscription } from '../subscriptions/lifecycle.ts';
import { repriceCharges } from './reprice.ts';

/** A certificate may be used only within one customer, so each side of the Bolt's border gets its own copy. */
async function partCertificates(db: Db, siteIds: readonly number[]): Promise<void> {
  const links = await db
    .selectFrom('domains')
    .innerJoin('certificates', 'certificates.id', 'domains.certificate_id')
    .selectAll('certificates')
    .select(['domains.id as domain_id', 'domains.site_id as user_site'])
    .where(({ eb, or }) =>
      or([eb('domains.site_id', 'in', siteIds), eb('certificates.site_id', 'in', siteIds)]),
    )
    .execute();
  const copies = new Map<number, number>();
  for (const { id, domain_id, user_site, ...certificate } of links) {
    if (siteIds.includes(user_site) === siteIds.includes(certificate.site_id)) continue;
    const copy = {
      ...certificate,
      site_id: user_site,
      link_to: '[]',
      acme_order: null,
      job_id: null,
    };
    if (!copies.has(id))
      copies.set(
        id,
        (await db.insertInto('certificates').values(copy).returning('id').executeTakeFirstOrThrow())
          .id,
      );
    await db
      .updateTable('domains')
      .set({ certificate_id: copies.get(id) })
      .where('id', '=', domain_id)
      .execute();
  }
}

/** An order that is still open no longer takes the domains across the Bolt's border. */
async function partOpenOrders(db: Db, siteIds: readonly number[], oldOwner: number): Promise<void> {
  const moved = await db
    .selectFrom('domains')
    .select('id')
    .where('site_id', 'in', siteIds)
    .execute();
  const open = selectCertificates(db)
    .where('link_to', '!=', '[]')
    .where(({ eb, or }) =>
      or([eb('bolts.customer_id', '=', oldOwner), eb('certificates.site_id', 'in', siteIds)]),
    );
  for (const order of await open.execute()) {
    const kept = waitingDomainsOf(order).filter(
      (id) => moved.some((domain) => domain.id === id) === siteIds.includes(order.site_id),
    );
    await updateCertificate(db, order.id, { link_to: JSON.stringify(kept) });
  }
}

/** The Bolt's domains leave their CDN orders for like ones of the new owner. */
async function moveCdnOrders(
  db: Db,
  siteIds: readonly number[],
  customer_id: number,
): Promise<void> {
  const entries = db.selectFrom('cdn_entries').select('order_id');
  const orders = await db
    .selectFrom('cdn_orders')
    .selectAll()
    .where('id', 'in', entries.where('site_id', 'in', siteIds))
    .execute();
  for (const { id, ...order } of orders) {
    const { id: order_id } = await db
      .insertInto('cdn_orders')
      .values({ ...order, customer_id })
      .returning('id')
      .executeTakeFirstOrThrow();
    await db
      .updateTable('cdn_entries')
      .set({ order_id })
      .where('order_id', '=', id)
      .where('site_id', 'in', siteIds)
      .execute();
    await db
      .updateTable('recurring_charges')
      .set({ subject_id: order_id })
      .where('kind', '=', 'acd')
      .where('subject_id', '=', id)
      .execute();
    if (!(await entries.where('order_id', '=', id).executeTakeFirst()))
      await db.deleteFrom('cdn_orders').where('id', '=', id).execute();
  }
}

/** Call within `changeForGood`. Gives the sites that it touches. */
export async function handOver(
  services: Services,
  bolt: BoltRecord,
  customer_id: number,
): Promise<number[]> {
  const { db } = services;
  const books = await holdBooks(services, db);
  await stopSubscription(books, bolt.id);
  const moving = db
    .updateTable('bolts')
    .set({ customer_id, request_key: null, delete_at: null })
    .where('id', '=', bolt.id)
    .where('deleted_at', 'is', null);
  const moved = await unlessTaken(moving.returning('id').executeTakeFirst(), {
    name: `The new owner has a Bolt named ${bolt.name} already. Rename one of the two first.`,
  });
  if (!moved) throw conflict(beingDeleted('Bolt'));
  if (bolt.dedicated && (await customersOn(db, bolt.server_id)).length > 1)
    throw conflict("The Bolt shares a dedicated server with its owner's other Bolts.");
  await db.updateTable('jobs').set({ customer_id }).where('bolt_id', '=', bolt.id).execute();
  const siteIds = await endAllAccess(services, bolt.id);
  await partCertificates(db, [0, ...siteIds]);
  await partOpenOrders(db, [0, ...siteIds], bolt.customer_id);
  await moveCdnOrders(db, [0, ...siteIds], customer_id);
  await repriceCharges(books, bolt.id);
  await resumeForNewOwner(books, bolt.id);
  return siteIds;
}
