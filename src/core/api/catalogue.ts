import * as z from 'zod';
import { shownTerms } from '../rules/plans.ts';
import { operation } from './operation.ts';
import { document, plain } from './output.ts';

export const plan = shownTerms.extend({
  callToAction: z.string(),
  price: z
    .int()
    .nullable()
    .describe('Cents a month before tax. Null for a caller who is not billed'),
  currency: z.string(),
  prices: z.record(z.string(), z.int()).describe('In each currency. Empty with billing off'),
  trialDays: z.int().describe('0 for a caller who has had a trial'),
});

const location = z.object({
  id: z.string(),
  name: z.string(),
  available: z.boolean().describe('A server there takes new Bolts'),
  isLegacy: z.boolean().describe('That server is a legacy one'),
});

const cms = z.object({ id: z.string(), name: z.string() });
const brand = z.object({
  name: z.string(),
  supportUrl: z.string().nullable(),
  termsUrl: z.string().nullable(),
  feedbackUrl: z.string().nullable(),
  signupOpen: z.boolean(),
  currencies: z.array(z.string()),
  archiveDays: z.int(),
});

export type Plan = z.output<typeof plan>;
export type Location = z.output<typeof location>;
export type Cms = z.output<typeof cms>;

const lookUp = {
  method: 'GET',
  input: z.object({}),
  danger: 'read',
  topics: ['catalogue'],
} as const;

export const catalogueApi = {
  plans: operation({
    ...lookUp,
    id: 'catalogue.plans',
    summary: 'List the plans',
    path: 'plans',
    access: { for: 'caller' },
    output: plain(z.array(plan)),
  }),
  locations: operation({
    ...lookUp,
    id: 'catalogue.locations',
    summary: 'List the locations',
    path: 'locations',
    access: { for: 'caller' },
    output: plain(z.array(location)),
  }),
  cms: operation({
    ...lookUp,
    id: 'catalogue.cms',
    summary: 'List what can be installed in a new site',
    path: 'available-cms',
    access: { for: 'caller' },
    output: plain(z.array(cms)),
  }),
  brand: operation({
    ...lookUp,
    id: 'catalogue.brand',
    summary: "Show the provider's name, links and terms",
    path: 'brand',
    access: { for: 'anyone' },
    output: plain(brand),
  }),
  localCa: operation({
    ...lookUp,
    id: 'catalogue.localCa',
    summary: 'Give the certificate of the authority that signs internal addresses',
    path: 'local-ca',
    access: { for: 'anyone' },
    output: plain(z.object({ certificate: z.string() })),
  }),
  openApi: operation({
    ...lookUp,
    id: 'catalogue.openApi',
    summary: 'Describe this API as an OpenAPI document',
    path: 'openapi.json',
    access: { for: 'anyone' },
    output: document(z.record(z.string(), z.unknown())),
  }),
};
