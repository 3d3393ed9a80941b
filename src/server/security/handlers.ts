import { conflict, invalid } from '../../core/api/errors.ts';
import { securityApi, type AddonOffer, type DomainAddons } from '../../core/api/security.ts';
import {
  NO_SCANNER,
  SECURITY_ADDON_KEYS,
  SECURITY_ADDONS,
  type SecurityAddon,
} from '../../core/rules/security.ts';
import { hasStaffPowers } from '../access/caller.ts';
import { permissionsAt } from '../access/scope.ts';
import { getPayer, type Payer } from '../billing/payer.ts';
import { awaitedInvoice, checkoutOf, lapsedInvoice } from '../billing/prepayment.ts';
import { addonPriceFor } from '../billing/prices.ts';
import { whyNoFirewall } from '../firewall/problems.ts';
import type { Call, Handlers } from '../http/handler.ts';
import type { Services } from '../services.ts';
import { refuseIfDeleted } from '../sites/live.ts';
import { getSite, sitePlace, type SiteRecord } from '../sites/queries.ts';
import { hasAddon } from './addons.ts';
import { orderAddons, placeOfAddon, switchAddon } from './orders.ts';

function isEligible(site: SiteRecord): boolean {
  return site.scans_malware === 1 && site.is_legacy === 0;
}

async function whyUnavailable(
  services: Services,
  addon: SecurityAddon,
  site: SiteRecord,
): Promise<string | null> {
  if (addon === 'firewall') return whyNoFirewall(services, site);
  return addon === 'malware' && !isEligible(site) ? NO_SCANNER : null;
}

async function offerOf(
  call: Call<'domain'>,
  site: SiteRecord,
  payer: Payer,
  addon: SecurityAddon,
): Promise<AddonOffer> {
  const { price: setting, ...words } = SECURITY_ADDONS[addon];
  const row = await call.db
    .selectFrom('security_addons')
    .leftJoin('recurring_charges as ordered', (join) =>
      join
        .onRef('ordered.subject_id', '=', 'security_addons.id')
        .on('ordered.kind', '=', 'security'),
    )
    .select(['is_on', 'is_free', 'ordered.price', 'ordered.currency'])
    .select(awaitedInvoice('security', 'security_addons.id').as('awaited_invoice'))
    .select(lapsedInvoice('security', 'security_addons.id').as('lapsed_invoice'))
    .where(({ and }) => and(placeOfAddon(addon, call.target)))
    .executeTakeFirst();
  const listed = addonPriceFor(call.settings, setting, payer);
  return {
    ...words,
    ...checkoutOf(row ?? { awaited_invoice: null, lapsed_invoice: null }),
    id: addon,
    enabled: row?.is_on === 1,
    isFree: row?.is_free === 1,
    price: payer.isBilled && !row?.is_free ? (row?.price ?? listed.cents) : 0,
    currency: row?.currency ?? listed.currency,
    unavailable: row?.is_on ? null : await whyUnavailable(call, addon, site),
  };
}

async function present(call: Call<'domain'>): Promise<DomainAddons> {
  const { id, name, site_id, site_title, bolt_id, customer_id } = call.target;
  const [site, payer] = [await getSite(call.db, site_id), await getPayer(call, customer_id)];
  return {
    id,
    domain: name,
    environmentId: site_id,
    environmentTitle: site_title,
    boltId: bolt_id,
    addons: await Promise.all(
      SECURITY_ADDON_KEYS.map((addon) => offerOf(call, site, payer, addon)),
    ),
    permissions: permissionsAt(call.caller, sitePlace(site)),
  };
}

function scannerOf({ id }: SiteRecord): ReturnType<typeof placeOfAddon> {
  return placeOfAddon('malware', { id: 0, site_id: id });
}

export const securityHandlers: Handlers<typeof securityApi> = {
  addons: (_input, call) => present(call),

  async checkout({ addons, useCheckout }, call) {
    refuseIfDeleted(await getSite(call.db, call.target.site_id));
    for (const { id, unavailable } of (await present(call)).addons)
      if (unavailable && addons.includes(id)) throw invalid({ addons: unavailable });
    call.meta.pending = await orderAddons(call, call.target, addons, useCheckout);
    return present(call);
  },

  async cancel({ addon }, call) {
    const { isFree } = (await present(call)).addons.find(({ id }) => id === addon) ?? {};
    if (isFree && !hasStaffPowers(call.caller))
      throw conflict('Staff have turned this on, free of charge. Ask them to turn it off.');
    call.meta.pending = await switchAddon(call, placeOfAddon(addon, call.target), 'off');
    return present(call);
  },

  scanner: async (_input, { db, target }) => ({
    enabled: await hasAddon(db, 'malware', target.id),
    eligible: isEligible(target),
  }),

  async enableScanner(_input, call) {
    refuseIfDeleted(call.target);
    if (!isEligible(call.target)) throw conflict(NO_SCANNER);
    call.meta.pending = await switchAddon(call, scannerOf(call.target), 'on');
  },

  async disableScanner(_input, call) {
    call.meta.pending = await switchAddon(call, scannerOf(call.target), 'off');
  },
};
