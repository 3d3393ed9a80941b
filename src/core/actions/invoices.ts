import { catalogueApi } from '../api/catalogue.ts';
import {
  invoicesApi,
  REASON_CODES,
  type BillingAccount,
  type CreditNote,
  type Invoice,
} from '../api/invoices.ts';
import { checkoutText, NOTHING_DUE, payFacts, reasonText } from '../rules/billing.ts';
import { countOf } from '../rules/text.ts';
import { formatPrice } from '../rules/units.ts';
import { action, type Field, type Subject } from './action.ts';
import { asId, findById } from './find.ts';
import { customerSubject } from './users.ts';

/** `12` and `INV-000012` both mean the same. */
function numberIn(reference: string): string {
  return reference.replace(/^(?:(?:INV|CN)-?)?0*/i, '');
}

export const invoiceSubject: Subject<Invoice> = {
  noun: 'invoice',
  key: 'invoiceId',
  idOf: ({ id }) => id,
  nameOf: ({ number }) => number,
  describe: ({ number, customerName }) => `${number} (${customerName})`,
  find: (client, reference) =>
    findById(numberIn(reference), (invoiceId) => client.call(invoicesApi.show, { invoiceId })),
};

export const noteSubject: Subject<CreditNote> = {
  noun: 'credit note',
  key: 'noteId',
  idOf: ({ id }) => id,
  nameOf: ({ number }) => number,
  describe: ({ number, customerName }) => `${number} (${customerName})`,
  async find(client, reference) {
    const noteId = asId(numberIn(reference));
    return noteId ? (await client.call(invoicesApi.listNotes, { noteId })).rows : [];
  },
};

export const billingSubject: Subject<BillingAccount> = {
  noun: 'customer',
  key: 'customerId',
  idOf: ({ id }) => id,
  nameOf: ({ id }) => `Account ${id}`,
  describe: ({ id }) => `Account ${id}`,
  async find(client, reference, within) {
    const customers = await customerSubject.find(client, reference, within);
    return Promise.all(
      customers.map(({ customerId }) => client.call(invoicesApi.account, { customerId })),
    );
  },
};

const isDue = ({ amountDue }: Invoice): boolean => amountDue > 0;

/** The web opens Stripe's page itself, and so has a panel in place of this. */
export const payInvoice = action({
  id: 'invoices.pay',
  label: 'Pay',
  operation: invoicesApi.pay,
  subject: invoiceSubject,
  fields: [],
  command: { name: 'billing pay', arguments: ['invoiceId'] },
  example: {},
  blocked: (invoice) => (isDue(invoice) || invoice.orderWaits ? undefined : NOTHING_DUE),
  facts: (_client, checkout) => payFacts(checkout),
  unfinished: (checkout) => (checkout.status === 'open' ? checkoutText(checkout) : undefined),
  success: checkoutText,
});

export const withdrawOrder = action({
  id: 'invoices.withdraw',
  label: 'Withdraw order',
  operation: invoicesApi.withdraw,
  subject: invoiceSubject,
  fields: [],
  command: { name: 'billing withdraw', arguments: ['invoiceId'] },
  example: {},
  offered: ({ ordersBolt }) => ordersBolt,
  confirm: ({ number }) => ({
    question: `The Bolt will not be made, and nothing will be due for ${number}. Money that is on its way becomes credit.`,
  }),
  success: ({ number }) => `The order of ${number} has been withdrawn.`,
});

export const openPortal = action({
  id: 'invoices.portal',
  label: 'Manage card',
  operation: invoicesApi.portal,
  fields: [],
  command: { name: 'billing portal' },
  example: {},
  facts: (_client, { url }) => [{ label: 'Address', value: url }],
  success: () => 'Open this address to change or remove your card.',
});

const byStaff = { subject: invoiceSubject, only: 'staff' } as const;

function amountField(otherwise: string): Field<'amount'> {
  return {
    name: 'amount',
    label: 'Amount',
    hint: `${otherwise} if empty`,
    kind: 'text',
    isMoney: true,
    optional: true,
  };
}

const recordPayment = action({
  ...byStaff,
  id: 'invoices.recordPayment',
  label: 'Record payment',
  operation: invoicesApi.recordPayment,
  fields: [
    amountField('All that is due'),
    {
      name: 'reference',
      label: "The bank's reference",
      hint: 'Each counts once',
      kind: 'text',
      optional: true,
    },
  ],
  command: { name: 'staff invoices record-payment', arguments: ['invoiceId'] },
  example: { amount: 1000, reference: 'TX-4711' },
  offered: isDue,
  preview: (_values, { amountDue, currency }) => `${formatPrice(amountDue, currency)} is due.`,
  success: ({ number, amountDue, currency }) =>
    amountDue > 0
      ? `${formatPrice(amountDue, currency)} of ${number} is still due.`
      : `${number} is paid.`,
});

const voidInvoice = action({
  ...byStaff,
  id: 'invoices.void',
  label: 'Void invoice',
  operation: invoicesApi.void,
  fields: [],
  command: { name: 'staff invoices void', arguments: ['invoiceId'] },
  example: {},
  offered: (invoice) => isDue(invoice) && invoice.amountPaid === 0,
  confirm: ({ number, customerName }) => ({
    question: `${customerName} will owe nothing for ${number}. This cannot be undone.`,
  }),
  success: ({ number }) => `${number} is void.`,
});

const refundInvoice = action({
  ...byStaff,
  id: 'invoices.refund',
  label: 'Refund',
  operation: invoicesApi.refund,
  fields: [amountField('All that can be refunded')],
  command: { name: 'staff invoices refund', arguments: ['invoiceId'] },
  example: { amount: 1000 },
  offered: ({ amountPaid, amountRefunded }) => amountPaid > amountRefunded,
  confirm: ({ number }) => ({
    question: `Refund ${number}? Money from a card goes back to it. A bank transfer you send back yourself.`,
  }),
  success: ({ number, status, amountRefunded, currency }) =>
    status === 'refund_due'
      ? `The refund of ${number} is under way.`
      : `${formatPrice(amountRefunded, currency)} of ${number} has been refunded.`,
});

const creditInvoice = action({
  ...byStaff,
  id: 'invoices.credit',
  label: 'Issue credit note',
  operation: invoicesApi.credit,
  fields: [
    amountField('With tax. All that is left'),
    {
      name: 'reasonCode',
      flag: 'reason',
      label: 'Reason',
      kind: 'choice',
      choices: REASON_CODES.map((value) => ({ value, label: reasonText(value) })),
      initial: 'goodwill',
    },
  ],
  command: { name: 'staff invoices credit', arguments: ['invoiceId'] },
  example: { amount: 1000 },
  offered: ({ status }) => status !== 'voided',
  success: ({ number, total, currency }) => `${number} credits ${formatPrice(total, currency)}.`,
});

export const INVOICE_ACTIONS = [recordPayment, creditInvoice, refundInvoice, voidInvoice];

export const runBillingNow = action({
  id: 'invoices.run',
  label: 'Run billing now',
  only: 'staff',
  operation: invoicesApi.run,
  fields: [],
  command: { name: 'staff invoices run' },
  example: {},
  success: ({ attended }) =>
    attended === 0 ? 'Nothing was due.' : `${countOf(attended, 'step')} done.`,
});

const onAccount = {
  subject: billingSubject,
  only: 'staff',
  operation: invoicesApi.updateAccount,
  edits: true,
  command: { name: 'staff customers billing', arguments: ['customerId'] },
} as const;

const setCurrency = action({
  ...onAccount,
  id: 'invoices.setCurrency',
  label: 'Change currency',
  fields: [
    {
      name: 'currency',
      label: 'Currency',
      hint: 'For new Bolts. Those that are being paid for keep theirs',
      kind: 'text',
      known: async (client) =>
        (await client.call(catalogueApi.brand, {})).currencies.map((value) => ({
          value,
          label: value,
        })),
    },
  ],
  example: { currency: 'EUR' },
  success: ({ currency }) => `New purchases are in ${currency}.`,
});

const setPaysFirst = action({
  ...onAccount,
  id: 'invoices.setPaysFirst',
  label: 'Change payment terms',
  fields: [
    {
      name: 'use_checkout',
      flag: 'pay-first',
      label: 'Ask for payment before delivery',
      kind: 'switch',
    },
  ],
  example: { use_checkout: true },
  success: ({ use_checkout }) =>
    `Purchases are paid ${use_checkout ? 'before' : 'after'} they are delivered.`,
});

export const BILLING_ACCOUNT_ACTIONS = [setCurrency, setPaysFirst] as const;
