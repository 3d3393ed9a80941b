import { plansApi, type EditedPlan } from '../api/plans.ts';
import { listAll } from '../client/paging.ts';
import { priceListText } from '../rules/money.ts';
import { PLAN_LIMITS } from '../rules/plans.ts';
import { action, type Field, type Subject } from './action.ts';
import { asId } from './find.ts';

export const planSubject: Subject<EditedPlan> = {
  noun: 'plan',
  key: 'planId',
  idOf: ({ id }) => id,
  nameOf: ({ name }) => name,
  describe: ({ name, key }) => `${name} (${key})`,
  find: async (client, reference) =>
    (await listAll(client, plansApi.list, {})).filter(
      ({ id, key }) => id === asId(reference) || key === reference.toLowerCase(),
    ),
};

type Limit = keyof typeof PLAN_LIMITS;

export const LIMIT_LABELS: Record<Limit, string> = {
  sites: 'Sites',
  storage: 'Storage',
  dynamicRequests: 'Dynamic requests',
  phpMemoryLimit: 'PHP memory',
  dedicated: 'Allow a dedicated server',
  siteMemory: 'Site memory',
  siteCpu: 'Site CPU',
  siteProcesses: 'Site processes',
  databaseConnections: 'Database connections',
  backupDays: 'Days of backups',
};

function limitField(name: Limit): Field<Limit> {
  const label = LIMIT_LABELS[name];
  return name === 'dedicated'
    ? { name, label, kind: 'switch' }
    : { name, label, hint: PLAN_LIMITS[name].description, kind: 'text', optional: true };
}

const NAME: Field<'name'> = { name: 'name', label: 'Name', kind: 'text' };
const PRICES: Field<'prices'> = {
  name: 'prices',
  label: 'Prices a month',
  hint: 'As USD=29 EUR=27.50',
  kind: 'text',
  optional: true,
};

export const createPlan = action({
  id: 'plans.create',
  label: 'Add plan',
  only: 'admin',
  operation: plansApi.create,
  fields: [
    { name: 'key', label: 'Id', hint: 'What scripts name it by', kind: 'text' },
    NAME,
    PRICES,
    { ...limitField('sites'), hint: "-1 is no limit. The first plan's if empty" },
    { ...limitField('storage'), hint: "In MB. The first plan's if empty" },
  ],
  command: { name: 'staff plans create', arguments: ['key'] },
  example: { key: 'agency', name: 'Agency', prices: 'USD=149', sites: '40' },
  success: ({ name }) => `${name} is in the catalogue.`,
});

const onPlan = {
  subject: planSubject,
  only: 'admin',
  operation: plansApi.update,
  edits: true,
  also: ({ key }: EditedPlan) => ({ key }),
  command: { name: 'staff plans update', arguments: ['planId'] },
} as const;

const editPlan = action({
  ...onPlan,
  id: 'plans.edit',
  label: 'Edit offer',
  fields: [
    NAME,
    PRICES,
    { name: 'trialDays', label: 'Days of trial', kind: 'text' },
    { name: 'retired', label: 'Retire it', kind: 'switch' },
  ],
  present: ({ prices }) => ({ prices: priceListText(prices) }),
  example: { prices: 'USD=35', trialDays: '7' },
  success: ({ name }) => `The offer of ${name} has changed. Its Bolts keep their price.`,
});

const setPlanLimits = action({
  ...onPlan,
  id: 'plans.setLimits',
  label: 'Change limits',
  fields: (Object.keys(LIMIT_LABELS) as Limit[]).map(limitField),
  example: { sites: '12' },
  preview: () => '-1 is no limit.',
  success: ({ name }) => `The limits of ${name} have changed. Its Bolts keep theirs.`,
});

export const PLAN_ACTIONS = [editPlan, setPlanLimits] as const;
