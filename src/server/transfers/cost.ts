import { getPayer } from '../billing/payer.ts';
import type { Services } from '../services.ts';
import { regularPrice } from '../subscriptions/changes.ts';
import { dealForNewOwner } from '../subscriptions/lifecycle.ts';
import { loadState } from '../subscriptions/state.ts';
import type { TransferRecord } from './queries.ts';

/** What accepting would commit the recipient to, in words, or null if that is nothing. */
export async function costToRecipient(
  services: Services,
  { bolt_id, to_customer_id }: TransferRecord,
): Promise<string | null> {
  const payer = await getPayer(services, to_customer_id);
  if (!payer.isBilled) return null;
  const state = await loadState(services, bolt_id);
  const { deal, currency } = await dealForNewOwner(services, state, payer);
  const charges = services.db.selectFrom('recurring_charges').select('id');
  const hasAddons = await charges.where('bolt_id', '=', bolt_id).executeTakeFirst();
  const parts = [
    regularPrice(deal, currency, payer),
    hasAddons && "today's prices for its add-ons",
  ];
  return parts.filter(Boolean).join(', and ') || null;
}
