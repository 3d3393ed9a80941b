import { cancelAddon, checkOutAddons, monthlyPrice } from '../../src/core/actions/security.ts';
import { domainsApi, type Domain } from '../../src/core/api/domains.ts';
import { securityApi, type AddonOffer } from '../../src/core/api/security.ts';
import type { Site } from '../../src/core/api/sites.ts';
import { awaitedPayment } from '../../src/core/rules/billing.ts';
import { domainColumns, domainsView } from '../../src/core/views/domains.ts';
import { offerState, offersView } from '../../src/core/views/security.ts';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { listScreen } from '../screens/ListScreen.tsx';
import type { Screen } from '../shell.ts';
import { payKeys } from './moves.ts';

type Offered = Domain & { readonly offers?: readonly AddonOffer[] };

const ACTIONS = [checkOutAddons, cancelAddon];

function addonsOfDomain(row: Domain): Screen {
  return detailScreen<Offered>({
    view: {
      ...domainsView,
      details: [],
      actions: ACTIONS,
      notice: ({ offers = [] }) => offers.map(awaitedPayment).find(Boolean) ?? null,
    },
    row,
    aspect: offersView.title,
    load: async (client) => ({
      ...row,
      offers: (await client.call(securityApi.addons, { domainId: row.id })).addons,
    }),
    more: ({ offers = [] }) =>
      offers.map((offer) => ({
        label: offer.name,
        value: `${offerState.text(offer)}, ${monthlyPrice(offer)}. ${offer.unavailable ?? offer.description}`,
        tone: offerState.tone?.(offer),
      })),
    keys: (shell, { offers }) =>
      payKeys(
        shell,
        offers?.find(({ checkoutId }) => checkoutId),
      ),
  });
}

export function securityAddonsScreen({ id: siteId }: Site): Screen {
  return listScreen({
    view: {
      ...domainsView,
      title: offersView.title,
      columns: [domainColumns.name, domainColumns.primary],
      actions: ACTIONS,
      noticeOfAll: () => "Enter shows a domain's add-ons, and what they cost.",
    },
    operation: domainsApi.list,
    within: { siteId },
    enter: (row) => ({ ...addonsOfDomain(row), crumb: row.name }),
  });
}
