import { invalid } from '../../core/api/errors.ts';
import { nameKey } from '../../core/rules/text.ts';
import type { ServerSettings } from '../settings.ts';

const CALLS_TO_ACTION: Record<string, string> = {
  business: 'Power your business growth',
  scale: 'Fuel your success',
  enterprise: 'For small and growing enterprises',
};

export function callToAction(planId: string): string {
  return CALLS_TO_ACTION[planId] ?? 'Grow online effortlessly';
}

/** The offer that a person means by its id or name, in any letter case. */
export function chooseOffer<Offer extends { id: string; name: string }>(
  offers: readonly Offer[],
  field: 'plan' | 'location',
  wanted: string | undefined,
): Offer {
  const isWanted = ({ id, name }: Offer): boolean =>
    wanted === undefined || [id, nameKey(name)].includes(nameKey(wanted));
  const offer = offers.find(isWanted);
  if (offer) return offer;
  const ids = offers.map(({ id }) => id).join(', ');
  throw invalid({ [field]: `There is no ${field} "${wanted}" to choose. Choose one of: ${ids}` });
}

export function locationName({ locations }: ServerSettings, id: string): string {
  return locations.find((location) => location.id === id)?.name ?? id;
}
