import type { NewBolt } from '../../core/api/bolts.ts';
import { conflict, forbidden, invalid } from '../../core/api/errors.ts';
import { INSTALL_WORDPRESS } from '../../core/api/jobs.ts';
import { noDedicatedText } from '../../core/rules/billing.ts';
import { firstSiteTitle, internalStem } from '../../core/rules/names.ts';
import { nameKey } from '../../core/rules/text.ts';
import type { Person } from '../access/caller.ts';
import { inBooks } from '../billing/books.ts';
import { choosePlan, termsText, type CataloguePlan } from '../catalogue/plans.ts';
import { withLease } from '../db/leases.ts';
import type { Db } from '../db/schema.ts';
import { serially } from '../db/serially.ts';
import { unlessTaken } from '../db/unique.ts';
import { track, untrack } from '../desired/records.ts';
import type { ReplyMeta } from '../http/handler.ts';
import { checkServer } from '../servers/monitor.ts';
import { chosenServer, PLACEMENT, sharedServerFor } from '../servers/placement.ts';
import type { ServerRecord } from '../servers/queries.ts';
import { timestamp, type Services } from '../services.ts';
import { insertSite, launchSite } from '../sites/create.ts';
import { openSubscription, renew, type Prepaid } from '../subscriptions/lifecycle.ts';
import { ownershipLease, refuseBeyondFreeLimit } from './free-limit.ts';
import { getBolt, selectBolts, type BoltRecord } from './queries.ts';

export const NAME_TAKEN = { name: 'This account already has a Bolt of that name.' };

/** A request for a Bolt, or the delivery of one that has been paid for. */
export type Ordering = Services & {
  readonly meta: ReplyMeta;
  readonly caller: Pick<Person, 'actsAs' | 'staffPowers'>;
};

interface Order {
  readonly customerId: number;
  readonly plan: CataloguePlan;
}

export async function customerFor({ db, caller }: Ordering, wanted?: number): Promise<number> {
  const own = caller.actsAs.customer_id;
  if (wanted === undefined || wanted === own) return own;
  if (!caller.staffPowers) throw forbidden('Only staff can create a Bolt for another customer.');
  const customer = await db
    .selectFrom('customers')
    .select('id')
    .where('id', '=', wanted)
    .executeTakeFirst();
  if (!customer) throw invalid({ customerId: 'Please select customer' });
  return wanted;
}

function ownBolts(db: Db, customerId: number): ReturnType<typeof selectBolts> {
  return selectBolts(db).where('customer_id', '=', customerId).where('deleted_at', 'is', null);
}

/** The rules that need the database. Throws with the field at fault. */
export async function checkNewBolt(
  call: Ordering,
  input: NewBolt,
  sold?: CataloguePlan,
): Promise<Order> {
  const customerId = await customerFor(call, input.customerId);
  const namesakes = ownBolts(call.db, customerId).where('name_key', '=', nameKey(input.name));
  if (await namesakes.executeTakeFirst()) throw invalid(NAME_TAKEN);
  if (input.wordpress && !input.site)
    throw invalid({ wordpress: 'WordPress needs a site to be installed in.' });
  const plan = sold ?? (await choosePlan(call, input.plan));
  return { customerId, plan };
}

export function serverFor(call: Ordering, input: NewBolt, order: Order): Promise<ServerRecord> {
  if (input.serverId && !order.plan.dedicated && !call.caller.staffPowers)
    throw invalid({ serverId: noDedicatedText(order.plan) });
  return input.serverId
    ? chosenServer(call, input.serverId, order.customerId)
    : sharedServerFor(call, input.location);
}

async function insertBolt(services: Ordering, input: NewBolt, order: Order): Promise<BoltRecord> {
  const { db } = services;
  const server = await serverFor(services, input, order);
  const { id } = await db
    .insertInto('bolts')
    .values({
      customer_id: order.customerId,
      server_id: server.id,
      name: input.name,
      name_key: nameKey(input.name),
      internal_name: '',
      plan: order.plan.id,
      plan_terms: termsText(order.plan),
      period: input.period,
      term_anchor: timestamp(services),
      request_key: input.requestKey,
      created_at: timestamp(services),
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  const internal_name = `${internalStem(input.name)}-${id}`;
  await db.updateTable('bolts').set({ internal_name }).where('id', '=', id).execute();
  await track(db, { kind: 'bolt', id }, server.id);
  return getBolt(db, id);
}

export async function eraseBoltRecords(db: Db, boltId: number): Promise<void> {
  await untrack(db, { kind: 'bolt', id: boltId });
  await db.deleteFrom('bolts').where('id', '=', boltId).execute();
}

async function createNew(call: Ordering, input: NewBolt, prepaid?: Prepaid): Promise<number> {
  const order = await checkNewBolt(call, input, prepaid?.plan);
  const firstSite = { ...input, title: firstSiteTitle(input.name), state: 'production' as const };
  const insertion = withLease(call, ownershipLease(order.customerId), () =>
    inBooks(call, async (books) => {
      const { db } = books;
      if (!call.caller.staffPowers)
        await refuseBeyondFreeLimit({ ...call, db }, order.customerId, order.plan.id);
      const bolt = await serially(db, PLACEMENT, () => insertBolt({ ...call, db }, input, order));
      await openSubscription(books, bolt, order.plan, {
        invoice: prepaid?.invoice,
        mayOwe: call.caller.staffPowers,
      });
      return { bolt, site: input.site && (await insertSite({ ...call, db }, bolt, firstSite)) };
    }),
  );
  const { bolt, site } = await unlessTaken(insertion, NAME_TAKEN);
  if (site) await launchSite(call, site, (trx) => eraseBoltRecords(trx, bolt.id));
  else call.meta.pending = (await checkServer(call, bolt.server_id)).server.remedy ?? undefined;
  await inBooks(call, (books) => renew(books, bolt.id));
  return bolt.id;
}

/** Answers a repeated request as the first was answered. */
async function repeatAnswer({ db, meta }: Ordering, bolt: BoltRecord): Promise<number> {
  const jobs = db.selectFrom('jobs').select('id').where('kind', '=', INSTALL_WORDPRESS);
  meta.jobId = (await jobs.where('bolt_id', '=', bolt.id).orderBy('id').executeTakeFirst())?.id;
  meta.pending = bolt.remedy ?? undefined;
  return bolt.id;
}

function isBoughtWith(bolt: BoltRecord, { plan, invoice }: Prepaid): boolean {
  return bolt.plan === plan.id && bolt.created_at >= (invoice.paid_at ?? '');
}

export async function createBolt(
  call: Ordering,
  input: NewBolt,
  prepaid?: Prepaid,
): Promise<number> {
  const { requestKey } = input;
  if (requestKey === undefined) return createNew(call, input);
  const customerId = await customerFor(call, input.customerId);
  return withLease(call, `request ${requestKey} of customer ${customerId}`, async () => {
    const made = await ownBolts(call.db, customerId)
      .where('request_key', '=', requestKey)
      .executeTakeFirst();
    if (made && prepaid && !isBoughtWith(made, prepaid))
      throw conflict(`The same request has made the Bolt ${made.name} meanwhile.`);
    return made ? repeatAnswer(call, made) : createNew(call, input, prepaid);
  });
}
