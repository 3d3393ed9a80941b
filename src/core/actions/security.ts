import { parseInput } from '../api/inputs.ts';
import { securityApi, type AddonOffer, type DomainAddons } from '../api/security.ts';
import { awaitedPayment } from '../rules/billing.ts';
import { SECURITY_ADDON_KEYS, SECURITY_ADDONS, SECURITY_SAVED } from '../rules/security.ts';
import { formatPrice } from '../rules/units.ts';
import { action } from './action.ts';
import { domainSubject } from './domains.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

export function monthlyPrice({ price, currency }: Pick<AddonOffer, 'price' | 'currency'>): string {
  return price === 0 ? 'free' : `${formatPrice(price, currency)} a month`;
}

/** One sum for each currency, as there is one invoice for each. */
export function cartTotal(offers: readonly AddonOffer[]): string {
  const sums = [...new Set(offers.map(({ currency }) => currency))]
    .map((currency) => ({
      currency,
      price: offers.reduce(
        (sum, offer) => sum + (offer.currency === currency ? offer.price : 0),
        0,
      ),
    }))
    .filter(({ price }) => price > 0);
  return sums.length === 0 ? 'free' : `${sums.map(monthlyPrice).join(' and ')}, before tax`;
}

function orderedText({ domain, addons }: DomainAddons): string {
  const on = addons.filter(({ enabled }) => enabled).map(({ name }) => name);
  return on.length > 0
    ? `On for ${domain}: ${on.join(', ')}.`
    : `The order for ${domain} has been placed.`;
}

export const checkOutAddons = action({
  id: 'security.checkout',
  label: 'Order add-ons',
  operation: securityApi.checkout,
  subject: domainSubject,
  fields: [
    {
      name: 'addons',
      label: 'Add-ons',
      hint: `Any of: ${SECURITY_ADDON_KEYS.join(', ')}`,
      kind: 'list',
    },
  ],
  command: { name: 'security checkout', arguments: ['domainId'] },
  example: { addons: 'vulnerabilities' },
  async consult(client, input) {
    const { domainId, addons } = parseInput(securityApi.checkout.input, input);
    const offers = (await client.call(securityApi.addons, { domainId })).addons;
    const fresh = offers.filter(
      ({ id, enabled, price, unavailable }) =>
        addons.includes(id) && !enabled && !unavailable && price > 0,
    );
    if (fresh.length === 0) return undefined;
    return `${fresh.map(({ name }) => name).join(', ')}: ${cartTotal(fresh)}. Order now?`;
  },
  success: orderedText,
  unfinished: ({ addons }) => addons.map(awaitedPayment).find(Boolean),
});

export const cancelAddon = action({
  id: 'security.cancel',
  label: 'Turn an add-on off',
  operation: securityApi.cancel,
  subject: domainSubject,
  fields: [
    {
      name: 'addon',
      label: 'Add-on',
      kind: 'choice',
      choices: SECURITY_ADDON_KEYS.map((value) => ({ value, label: SECURITY_ADDONS[value].name })),
    },
  ],
  command: { name: 'security cancel', arguments: ['domainId', 'addon'] },
  example: { addon: 'vulnerabilities' },
  async consult(client, input) {
    const { domainId, addon } = parseInput(securityApi.cancel.input, input);
    const offer = (await client.call(securityApi.addons, { domainId })).addons.find(
      ({ id }) => id === addon,
    );
    return offer && cancelQuestion(offer);
  },
  success: () => SECURITY_SAVED,
});

export function cancelQuestion({
  name,
  enabled,
  checkoutId,
  price,
}: AddonOffer): string | undefined {
  if (checkoutId)
    return `The unpaid order that holds ${name} is withdrawn, with all that is on its invoice. Go on?`;
  const money =
    price > 0 ? ' It is not billed again, and the month that has begun is not refunded.' : '';
  return enabled ? `${name} stops at once.${money} Turn it off?` : undefined;
}

const toggle = {
  subject: siteSubject,
  only: 'staff',
  fields: [],
  example: {},
  blocked: whyDeleted,
} as const;

export const enableScanner = action({
  ...toggle,
  id: 'security.enableScanner',
  label: 'Turn the malware scanner on',
  operation: securityApi.enableScanner,
  command: { name: 'staff scanner on', arguments: ['siteId'] },
  success: () => SECURITY_SAVED,
});

export const disableScanner = action({
  ...toggle,
  id: 'security.disableScanner',
  label: 'Turn the malware scanner off',
  operation: securityApi.disableScanner,
  command: { name: 'staff scanner off', arguments: ['siteId'] },
  success: () => SECURITY_SAVED,
});

export const SECURITY_ADDON_ACTIONS = [checkOutAddons, cancelAddon, enableScanner, disableScanner];
