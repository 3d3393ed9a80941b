import * as z from 'zod';
import { operation } from './operation.ts';
import { document, plain } from './output.ts';

const plan = z.object({
  id: z.string(),
  name: z.string(),
  callToAction: z.string(),
  sites: z.int().describe('-1 for no limit'),
  storage: z.int().describe('MB; -1 for no limit'),
  dynamicRequests: z.number().describe('Millions a month; -1 for no limit'),
  phpMemoryLimit: z.int().describe('MB'),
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
