import { monthlyPrice } from '../actions/security.ts';
import type { AddonOffer } from '../api/security.ts';
import { awaitedPayment } from '../rules/billing.ts';
import type { Column, View } from './view.ts';

export const offerState: Column<AddonOffer> = {
  label: 'State',
  text: ({ enabled, checkoutId, unavailable }) =>
    enabled ? 'on' : checkoutId ? 'awaits payment' : unavailable ? 'unavailable' : 'off',
  tone: ({ enabled, checkoutId }) => (enabled ? 'good' : checkoutId ? 'busy' : 'neutral'),
};

export const offersView: View<AddonOffer> = {
  title: 'Security add-ons',
  purpose: 'The firewall covers one domain, and the others its whole site.',
  empty: '',
  columns: [
    { label: 'Add-on', text: ({ name }) => name },
    offerState,
    { label: 'Covers', text: ({ covers }) => `the ${covers}`, dim: true },
    { label: 'Price', text: monthlyPrice },
  ],
  notice: (offer) => awaitedPayment(offer) ?? offer.unavailable,
};
