import { conflict } from '../../core/api/errors.ts';
import { SECURITY_ADDONS, type SecurityAddon } from '../../core/rules/security.ts';
import { holdBooks, type Books } from '../billing/books.ts';
import { awaitJointPayment, withdrawOrders } from '../billing/joint-orders.ts';
import { startCharge, type Chargeable } from '../billing/recurring.ts';
import type { Flag } from '../db/columns.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { changeForGood, type Pending } from '../desired/changes.ts';
import { getDomain, type DomainRecord } from '../domains/queries.ts';
import { whyNoFirewall } from '../firewall/problems.ts';
import { timestamp, type Services } from '../services.ts';
import { getSite } from '../sites/queries.ts';

export type AddonRow = RowOf<'security_addons'>;

/** Where an add-on of a domain is kept. */
export function placeOfAddon(
  addon: SecurityAddon,
  { id, site_id }: Pick<DomainRecord, 'id' | 'site_id'>,
): Pick<AddonRow, 'addon' | 'site_id' | 'domain_id'> {
  return { addon, site_id, domain_id: SECURITY_ADDONS[addon].covers === 'domain' ? id : 0 };
}

function ensureAddon(
  { db, ...services }: Books,
  place: ReturnType<typeof placeOfAddon>,
): Promise<AddonRow> {
  return db
    .insertInto('security_addons')
    .values({ ...place, is_on: 0, is_free: 0, created_at: timestamp(services) })
    .onConflict((known) => known.columns(['site_id', 'addon', 'domain_id']).doUpdateSet(place))
    .returningAll()
    .executeTakeFirstOrThrow();
}

async function chargeableOf(
  { db }: Books,
  { id, addon, site_id, domain_id }: AddonRow,
): Promise<Chargeable> {
  const { name, price } = SECURITY_ADDONS[addon];
  const site = await getSite(db, site_id);
  const subject = domain_id ? (await getDomain(db, domain_id)).name : site.title;
  return {
    kind: 'security',
    subjectId: id,
    boltId: site.bolt_id,
    description: `${name} for ${subject}`,
    price,
  };
}

async function setState({ db }: Books, id: number, is_on: Flag, is_free: Flag = 0): Promise<void> {
  await db.updateTable('security_addons').set({ is_on, is_free }).where('id', '=', id).execute();
}

async function switchOn(books: Books, row: AddonRow): Promise<void> {
  await setState(books, row.id, 1);
  await startCharge(books, await chargeableOf(books, row));
}

/** Money and the add-on change together, and neither is undone if the machine is away. */
function changeAddons(
  services: Services,
  siteId: number,
  change: (books: Books) => Promise<void>,
): Promise<Pending> {
  return changeForGood(services, async (trx) => {
    await change(await holdBooks(services, trx));
    return [siteId];
  });
}

/** What is on already is left as it is, so an order may be repeated. */
export function orderAddons(
  services: Services,
  domain: DomainRecord,
  addons: readonly SecurityAddon[],
  useCheckout: boolean,
): Promise<Pending> {
  return changeAddons(services, domain.site_id, async (books) => {
    const wanted = new Map<Chargeable, AddonRow>();
    for (const addon of new Set(addons)) {
      const row = await ensureAddon(books, placeOfAddon(addon, domain));
      if (!row.is_on) wanted.set(await chargeableOf(books, row), row);
    }
    const waiting = await awaitJointPayment(books, [...wanted.keys()], useCheckout);
    for (const [chargeable, row] of wanted)
      if (!waiting.includes(chargeable)) await switchOn(books, row);
  });
}

/** `on` is staff's gift. Either way, an order for it that has not been paid is withdrawn. */
export function switchAddon(
  services: Services,
  place: ReturnType<typeof placeOfAddon>,
  to: 'on' | 'off',
): Promise<Pending> {
  return changeAddons(services, place.site_id, async (books) => {
    const row = await ensureAddon(books, place);
    await withdrawOrders(books, [{ kind: 'security', subjectId: row.id }]);
    if (to === 'off') await setState(books, row.id, 0);
    else if (!row.is_on) await setState(books, row.id, 1, 1);
  });
}

function orderedWith(db: Db, invoiceId: number): Promise<AddonRow[]> {
  const paid = db
    .selectFrom('recurring_charges')
    .select('subject_id')
    .where('prepaid_by', '=', invoiceId);
  return db.selectFrom('security_addons').selectAll().where('id', 'in', paid).execute();
}

/** Turns on what this invoice has paid for. */
export async function deliverAddons(services: Services, invoiceId: number): Promise<void> {
  // With a firewall that cannot run, the agent would refuse every later change to the site.
  for (const { addon, site_id } of await orderedWith(services.db, invoiceId)) {
    const problem =
      addon === 'firewall' && (await whyNoFirewall(services, await getSite(services.db, site_id)));
    if (problem) throw conflict(problem);
  }
  await changeForGood(services, async (trx) => {
    const books = await holdBooks(services, trx);
    const rows = await orderedWith(trx, invoiceId);
    for (const row of rows) await switchOn(books, row);
    return [...new Set(rows.map(({ site_id }) => site_id))];
  });
}
