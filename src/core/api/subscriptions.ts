import * as z from 'zod';
import { amountFrom } from '../rules/money.ts';
import { optionalRemark, shortText } from '../rules/names.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import { shownTerms } from '../rules/plans.ts';
import { PERIODS } from '../rules/terms.ts';
import { boltsApi } from './bolts.ts';
import { plan } from './catalogue.ts';
import { id, oneOf, wholeNumber } from './inputs.ts';
import { checkoutResource, invoiceLine } from './invoices.ts';
import { operation } from './operation.ts';
import { one, plain } from './output.ts';

/** Extra storage is sold in blocks of this size. */
export const STORAGE_BLOCK_GB = 10;

/** Prices are in cents for one term, before tax. */
const subscription = z.object({
  id: z.int().describe("Its Bolt's"),
  boltName: z.string(),
  status: z.enum(['in_trial', 'active', 'non_renewing', 'cancelled']),
  billed: z.boolean().describe("False with billing off, and for the provider's own Bolts"),
  plan: shownTerms,
  customer: z.object({ id: z.int(), name: z.string() }),
  billing_period: z.literal(1),
  billing_period_unit: z.enum(PERIODS),
  currency_code: z.string(),
  renewal_date: z.int().nullable().describe('Unix seconds'),
  plan_price: z.int(),
  addons_price: z.int().describe('Of those that renew with the plan'),
  total_price: z.int(),
  trial_days_left: z.int(),
  custom_contract: z.boolean(),
  contractNote: z.string().nullable(),
  extraStorage: z.int().describe('GB'),
  storagePrice: z.int().nullable().describe('Of one block, for a month'),
  addons: z.array(
    z.object({ name: z.string(), price: z.int(), currency: z.string(), period: z.enum(PERIODS) }),
  ),
  has_scheduled_changes: z.boolean(),
  scheduled: z
    .object({ plan: z.string(), period: z.enum(PERIODS), extraStorage: z.int() })
    .nullable(),
  offers: z.array(plan).describe('The plans that it can switch to'),
  invoiceId: z.int().nullable().describe('The unpaid invoice that this change has made'),
  permissions: z.array(z.enum(PERMISSIONS)),
});

const quote = z.object({
  when: z.enum(['now', 'term_end']),
  text: z.string(),
  lines: z.array(invoiceLine),
  total: z.int().describe('Charged now, with tax and before any credit'),
  currency: z.string(),
});

const suggestion = z.object({
  plan: z.string().nullable().describe('Null if none has room'),
  text: z.string(),
  sites: z.int(),
  storage: z.number().describe('MB'),
  dynamicRequests: z.number().describe('In the last 30 days'),
});

export type Subscription = z.output<typeof subscription>;
export type Quote = z.output<typeof quote>;

const resource = { type: 'subscriptions', schema: subscription, textId: true } as const;

const boltInput = z.object({ boltId: id });

const planChange = boltInput.extend({
  plan: shortText.optional().describe('The present one if absent'),
  period: oneOf(PERIODS).optional(),
});

const extraStorage = wholeNumber(0, 100_000, 'Give the GB as a whole number from 0 to 100000.')
  .refine(
    (size) => size % STORAGE_BLOCK_GB === 0,
    `Storage is sold in blocks of ${STORAGE_BLOCK_GB} GB.`,
  )
  .describe('GB beyond the plan');

const read = {
  method: 'GET',
  access: { for: 'bolt', needs: 'billing.read' },
  danger: 'read',
  topics: ['billing', 'bolts'],
  whileUnpaid: true,
} as const;

const change = {
  method: 'POST',
  access: { for: 'bolt', needs: 'billing.manage' },
  input: boltInput,
  output: one(resource),
  danger: 'change',
  topics: ['billing', 'bolts', 'sites'],
} as const;

const ending = { ...change, access: { for: 'bolt', needs: 'bolt.delete' } } as const;

export const subscriptionsApi = {
  show: operation({
    ...read,
    id: 'subscriptions.show',
    summary: "Show a Bolt's plan and what it costs",
    path: 'bolts/{boltId}/subscription',
    input: boltInput,
    output: one(resource),
  }),
  suggest: operation({
    ...read,
    id: 'subscriptions.suggest',
    summary: 'Suggest the cheapest plan that has room for what a Bolt uses',
    path: 'products/suggest-subscription',
    input: boltInput,
    output: plain(suggestion),
  }),
  preview: operation({
    ...read,
    id: 'subscriptions.preview',
    summary: 'Say what a change of plan, term or storage would cost, and when it would apply',
    path: 'bolts/{boltId}/subscription/preview',
    input: planChange.extend({ extraStorage: extraStorage.optional() }),
    output: plain(quote),
  }),
  update: operation({
    ...change,
    id: 'subscriptions.update',
    summary: 'Switch plan or term. An upgrade applies now, and a downgrade when the term ends',
    path: 'bolts/{boltId}/update-subscription',
    input: planChange,
  }),
  quota: operation({
    ...change,
    id: 'subscriptions.quota',
    summary: 'Change the extra storage. More applies now, and less when the term ends',
    path: 'bolts/{boltId}/quota',
    input: boltInput.extend({ extraStorage }),
  }),
  withdraw: operation({
    ...change,
    id: 'subscriptions.withdraw',
    summary: 'Withdraw the change that waits for the end of the term',
    method: 'DELETE',
    path: 'bolts/{boltId}/subscription/scheduled',
  }),
  cancel: operation({
    ...ending,
    id: 'subscriptions.cancel',
    summary: 'Cancel a subscription. Its Bolt is deleted when the term ends',
    path: 'bolts/{boltId}/cancel-subscription',
    whileUnpaid: true,
  }),
  restore: operation({
    ...ending,
    id: 'subscriptions.restore',
    summary: 'Take a cancellation back',
    path: 'bolts/{boltId}/restore-subscription',
    inArchive: true,
  }),
  contract: operation({
    ...change,
    id: 'subscriptions.contract',
    summary: 'Agree a price for a Bolt from now on, or without one go back to the catalogue',
    path: 'bolts/{boltId}/contract',
    access: { for: 'bolt', needs: 'staff' },
    input: planChange.extend({
      price: amountFrom(0).optional().describe('Cents a month'),
      note: optionalRemark.default(''),
    }),
    billing: true,
  }),
  checkout: operation({
    ...change,
    id: 'subscriptions.checkout',
    summary: 'Order a Bolt that is created once its invoice is paid',
    path: 'bolts/checkout',
    access: { for: 'account' },
    input: boltsApi.create.input,
    output: one(checkoutResource),
    status: 201,
    billing: true,
  }),
};
