import { SECURITY_ADDONS } from '../../core/rules/security.ts';
import type { Books } from '../billing/books.ts';
import { addonPriceFor } from '../billing/prices.ts';
import { payerOfBolt, updateCharge, type Charge } from '../billing/recurring.ts';
import { chargeFor } from '../certificates/charge.ts';
import { findCertificate } from '../certificates/queries.ts';
import type { Db } from '../db/schema.ts';
import type { AddonPrices } from '../settings.ts';

/** Nothing for one that has been deleted, and is not billed again. */
async function priceSettingOf(
  db: Db,
  { kind, subject_id }: Charge,
): Promise<keyof AddonPrices | undefined> {
  if (kind === 'acd') return 'acdPrice';
  if (kind === 'certificate') {
    const certificate = await findCertificate(db, subject_id);
    return certificate && chargeFor(certificate)?.price;
  }
  const addons = db.selectFrom('security_addons').select('addon');
  const row = await addons.where('id', '=', subject_id).executeTakeFirst();
  return row && SECURITY_ADDONS[row.addon].price;
}

/** Gives all of a Bolt's add-ons today's prices, in its new owner's currency. */
export async function repriceCharges(books: Books, boltId: number): Promise<void> {
  const { db, settings } = books;
  const payer = await payerOfBolt(books, boltId);
  const charges = db.selectFrom('recurring_charges').selectAll().where('bolt_id', '=', boltId);
  for (const charge of await charges.execute()) {
    const setting = await priceSettingOf(db, charge);
    if (!setting) continue;
    const { cents, currency } = addonPriceFor(settings, setting, payer);
    await updateCharge(db, charge.id, { price: cents, currency });
  }
}
