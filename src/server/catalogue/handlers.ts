import type { catalogueApi } from '../../core/api/catalogue.ts';
import { openApiDocument } from '../../core/api/openapi.ts';
import { allOperations } from '../../core/api/registry.ts';
import { hasStaffPowers } from '../access/caller.ts';
import { findPayer } from '../billing/payer.ts';
import { localAuthority } from '../certificates/local-authority.ts';
import type { Handlers } from '../http/handler.ts';
import { placesFor } from '../servers/placement.ts';
import { offeredPlans } from './plans.ts';

let openApi: Record<string, unknown> | undefined;

export const catalogueHandlers: Handlers<typeof catalogueApi> = {
  async plans(_input, call) {
    const { caller, settings } = call;
    const payer =
      caller.kind === 'person' &&
      !caller.staffPowers &&
      (await findPayer(call, caller.actsAs.customer_id));
    return offeredPlans(
      call,
      payer || { isBilled: settings.billing, currency: settings.currency, hadTrial: false },
    );
  },

  locations: async (_input, call) =>
    (await placesFor(call, hasStaffPowers(call.caller))).map(({ server, ...place }) => ({
      ...place,
      available: server !== undefined,
      isLegacy: server?.is_legacy === 1,
    })),

  cms: () => [{ id: 'wordpress', name: 'WordPress' }],
  brand: (_input, { settings }) => ({
    name: settings.brandName,
    supportUrl: settings.supportUrl ?? null,
    termsUrl: settings.termsUrl ?? null,
    feedbackUrl: settings.feedbackUrl ?? null,
    signupOpen: settings.signup,
    currencies: settings.currencies,
    archiveDays: settings.archiveDays,
  }),
  localCa: async (_input, call) => ({ certificate: (await localAuthority(call)).certificate }),
  openApi: () => (openApi ??= openApiDocument(allOperations, 'Bolt Panel API')),
};
