import * as z from 'zod';
import { priceList } from '../rules/money.ts';
import { shortText } from '../rules/names.ts';
import { PLAN_LIMITS, planId, shownTerms } from '../rules/plans.ts';
import { flag, listInput, wholeNumber } from './inputs.ts';
import { operation } from './operation.ts';
import { one, page } from './output.ts';

const editedPlan = shownTerms.extend({
  id: z.int().describe('Its place in the catalogue'),
  key: z.string().describe('What `plan` names it by'),
  prices: z.record(z.string(), z.int()).describe('Cents a month, by currency'),
  trialDays: z.int(),
  retired: z.boolean(),
  boltCount: z.int(),
});

export type EditedPlan = z.output<typeof editedPlan>;

const resource = { type: 'plans', schema: editedPlan };

const values = z
  .object({
    ...PLAN_LIMITS,
    name: shortText,
    prices: priceList,
    trialDays: wholeNumber(0, 365),
    retired: flag.describe('Nobody can choose it. Its Bolts keep it'),
  })
  .partial()
  .extend({ key: planId });

const change = {
  access: { for: 'admin' },
  output: one(resource),
  danger: 'change',
  topics: ['catalogue', 'billing'],
} as const;

export const plansApi = {
  list: operation({
    id: 'plans.list',
    summary: 'List the whole catalogue, with retired plans',
    method: 'GET',
    path: 'catalogue',
    access: { for: 'staff' },
    input: listInput,
    output: page(resource),
    danger: 'read',
    topics: ['catalogue'],
  }),
  create: operation({
    ...change,
    id: 'plans.create',
    summary: 'Add a plan. A limit that is not given is that of the first plan',
    method: 'POST',
    path: 'catalogue',
    input: values.extend({ name: shortText }),
    status: 201,
  }),
  update: operation({
    ...change,
    id: 'plans.update',
    summary: 'Change a plan for those who choose it from now on',
    method: 'PATCH',
    path: 'catalogue/{key}',
    input: values,
  }),
};
