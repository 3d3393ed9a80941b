import type { InputOf } from '../api/operation.ts';
import { STORAGE_BLOCK_GB, subscriptionsApi, type Subscription } from '../api/subscriptions.ts';
import type { Client } from '../client/client.ts';
import { lineText } from '../rules/billing.ts';
import { formatDate, SECOND } from '../rules/dates.ts';
import { amountText, documentNumber, monthlyOf } from '../rules/money.ts';
import { PERIOD_CHOICES, planChoice, UNDER_CONTRACT } from '../rules/plan-texts.ts';
import { formatPrice } from '../rules/units.ts';
import { action, type Field, type Identified, type Subject, type Values } from './action.ts';
import { boltSubject } from './subjects.ts';

const showOf = (client: Client, { id }: Identified): Promise<Subscription> =>
  client.call(subscriptionsApi.show, { boltId: id });

/** A subscription goes by its Bolt's name and id. */
export const subscriptionSubject: Subject<Subscription> = {
  noun: 'Bolt',
  key: 'boltId',
  idOf: ({ id }) => id,
  nameOf: ({ boltName }) => boltName,
  describe: ({ boltName, customer }) => `${boltName} (${customer.name})`,
  find: async (client, name, within) =>
    Promise.all((await boltSubject.find(client, name, within)).map((bolt) => showOf(client, bolt))),
};

const PLAN_FIELD: Field<'plan'> = { name: 'plan', label: 'Plan', kind: 'text', optional: true };
const TERM_FIELD: Field<'period'> = {
  name: 'period',
  label: 'Term',
  kind: 'choice',
  choices: PERIOD_CHOICES,
  optional: true,
};
export const STORAGE_FIELD: Field<'extraStorage'> = {
  name: 'extraStorage',
  flag: 'extra',
  label: 'Extra storage',
  hint: `In GB beyond the plan, in blocks of ${STORAGE_BLOCK_GB}`,
  kind: 'text',
};
export const SWITCH_FIELDS = [PLAN_FIELD, TERM_FIELD];

function renewalOf({ renewal_date }: Subscription): string {
  return formatDate((renewal_date ?? 0) * SECOND);
}

export function scheduledText(subscription: Subscription): string | null {
  const { scheduled } = subscription;
  if (!scheduled) return null;
  const storage = scheduled.extraStorage > 0 ? `${scheduled.extraStorage} GB` : 'no';
  return `On ${renewalOf(subscription)} it changes to ${scheduled.plan}, by the ${scheduled.period}, with ${storage} extra storage.`;
}

export function cancellationText(subscription: Subscription): string {
  return `${subscription.boltName} serves on until ${renewalOf(subscription)}, and is then deleted.`;
}

function changedText(after: Subscription, before: Subscription): string {
  const { boltName, plan, extraStorage, invoiceId } = after;
  const isNewlyScheduled = JSON.stringify(after.scheduled) !== JSON.stringify(before.scheduled);
  const storage = extraStorage > 0 ? `, with ${extraStorage} GB of extra storage` : '';
  const invoice = invoiceId ? ` It is on invoice ${documentNumber('invoices', invoiceId)}.` : '';
  return (
    (isNewlyScheduled && scheduledText(after)) ||
    `${boltName} is on ${plan.name}${storage}.${invoice}`
  );
}

const choosingPlan = {
  subject: subscriptionSubject,
  edits: true,
  present: ({ plan, billing_period_unit }: Subscription) => ({
    plan: plan.id,
    period: billing_period_unit,
  }),
  choicesFor: ({ offers }: Subscription, field: string) =>
    field === 'plan' ? offers.map(planChoice) : undefined,
  success: changedText,
} as const;

async function quoteFor(client: Client, input: Values): Promise<string> {
  const { text, lines, currency } = await client.call(
    subscriptionsApi.preview,
    input as InputOf<typeof subscriptionsApi.preview>,
  );
  return [
    ...lines.map((line) => `${lineText(line)}: ${formatPrice(line.amount, currency)}.`),
    text,
  ].join('\n');
}

export const switchPlan = action({
  ...choosingPlan,
  id: 'subscriptions.switch',
  label: 'Switch plan',
  operation: subscriptionsApi.update,
  fields: SWITCH_FIELDS,
  command: { name: 'bolts plan switch', arguments: ['boltId'] },
  example: { plan: 'business' },
  blocked: ({ custom_contract }) => (custom_contract ? UNDER_CONTRACT : undefined),
  consult: quoteFor,
});

export const changeStorage = action({
  id: 'subscriptions.storage',
  label: 'Change storage',
  operation: subscriptionsApi.quota,
  subject: subscriptionSubject,
  edits: true,
  fields: [STORAGE_FIELD],
  command: { name: 'bolts storage set', arguments: ['boltId'] },
  example: { extraStorage: '20' },
  preview: (_values, { storagePrice, currency_code }) =>
    storagePrice === null
      ? undefined
      : `${STORAGE_BLOCK_GB} GB cost ${formatPrice(storagePrice, currency_code)} a month.`,
  consult: quoteFor,
  success: changedText,
});

const bare = { subject: subscriptionSubject, fields: [], example: {} };

export const withdrawChange = action({
  ...bare,
  id: 'subscriptions.withdraw',
  label: 'Withdraw scheduled change',
  operation: subscriptionsApi.withdraw,
  command: { name: 'bolts plan withdraw', arguments: ['boltId'] },
  offered: ({ has_scheduled_changes }) => has_scheduled_changes,
  success: ({ boltName, plan }) => `${boltName} stays on ${plan.name}.`,
});

export const cancelSubscription = action({
  ...bare,
  id: 'subscriptions.cancel',
  label: 'Cancel subscription',
  operation: subscriptionsApi.cancel,
  command: { name: 'bolts plan cancel', arguments: ['boltId'] },
  offered: ({ status, billed }) => billed && (status === 'active' || status === 'in_trial'),
  confirm: (row) => ({ question: cancellationText(row), typed: row.boltName }),
  success: cancellationText,
});

export const restoreSubscription = action({
  ...bare,
  id: 'subscriptions.restore',
  label: 'Restore subscription',
  operation: subscriptionsApi.restore,
  command: { name: 'bolts plan restore', arguments: ['boltId'] },
  offered: ({ status }) => status === 'non_renewing',
  success: ({ boltName }) => `The subscription of ${boltName} goes on.`,
});

export const setContract = action({
  ...choosingPlan,
  id: 'subscriptions.contract',
  label: 'Set contract',
  only: 'staff',
  operation: subscriptionsApi.contract,
  fields: [
    ...SWITCH_FIELDS,
    {
      name: 'price',
      label: 'Price a month',
      hint: "Before tax. The catalogue's price, and no contract, if empty",
      kind: 'text',
      isMoney: true,
      optional: true,
    },
    { name: 'note', label: 'Note', kind: 'text', optional: true },
  ],
  present: (row) => ({
    ...choosingPlan.present(row),
    note: row.contractNote ?? '',
    price: row.custom_contract
      ? amountText(monthlyOf(row.plan_price, row.billing_period_unit))
      : '',
  }),
  command: { name: 'staff contract', arguments: ['boltId'] },
  example: { price: 4900, note: 'Two years' },
  offered: ({ billed }) => billed,
});

export const SUBSCRIPTION_ACTIONS = [
  switchPlan,
  changeStorage,
  withdrawChange,
  cancelSubscription,
  restoreSubscription,
  setContract,
];
