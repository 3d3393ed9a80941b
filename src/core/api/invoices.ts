import * as z from 'zod';
import { amountFrom, currencyCode } from '../rules/money.ts';
import { shortText } from '../rules/names.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import { flag, id, listInput, oneOf } from './inputs.ts';
import { operation } from './operation.ts';
import { download, one, page, plain } from './output.ts';

export const invoiceLine = z.object({
  description: z.string(),
  amount: z.int().describe('Before tax. Negative for what is given back'),
  taxRate: z.number().describe('Percent'),
  from: z.string().optional(),
  to: z.string().optional(),
});

/** All amounts are in cents. */
const document = z.object({
  id: z.int(),
  number: z.string(),
  customerId: z.int(),
  customerName: z.string(),
  currency: z.string(),
  lines: z.array(invoiceLine),
  subtotal: z.int(),
  tax: z.int(),
  total: z.int(),
});

const INVOICE_STATUSES = [
  'pending',
  'posted',
  'payment_due',
  'not_paid',
  'paid',
  'voided',
  'refund_due',
  'refunded',
] as const;

const orderWaits = z
  .boolean()
  .describe('It has lapsed while its order stands, so `pay` issues a new invoice');

const invoice = document.extend({
  status: z.enum(INVOICE_STATUSES),
  subscriptionId: z.string().nullable(),
  invoiceDate: z.string(),
  dueDate: z.string(),
  blocksAt: z.string().nullable().describe('When it blocks the account, if it stays unpaid'),
  creditUsed: z.int(),
  appliedCredits: z.array(z.object({ creditNoteId: z.int(), amount: z.int() })),
  amountPaid: z.int(),
  amountRefunded: z.int(),
  amountDue: z.int(),
  failure: z.string().nullable().describe('Why the card or the delivery last failed'),
  ordersBolt: z
    .boolean()
    .describe('A Bolt is made once it is paid. Until then it can be withdrawn'),
  orderWaits,
  permissions: z.array(z.enum(PERMISSIONS)),
});

export const REASON_CODES = [
  'goodwill',
  'service_unsatisfactory',
  'order_change',
  'order_cancellation',
  'write_off',
] as const;

const creditNote = document.extend({
  type: z.enum(['adjustment', 'refundable']).describe('`refundable`: it gives back what was paid'),
  date: z.string(),
  reasonCode: z.string(),
  invoiceId: z.int().nullable(),
  availableAmount: z.int(),
});

const checkout = z.object({
  id: z.int().describe("Its invoice's"),
  number: z.string(),
  description: z.string(),
  status: z
    .enum(['open', 'paid', 'complete', 'failed', 'canceled'])
    .describe('`paid`: what was bought is being delivered'),
  amountDue: z.int(),
  currency: z.string(),
  takesCard: z.boolean(),
  url: z.string().nullable().describe("Stripe's page, once `pay` has opened one"),
  bankDetails: z.string().nullable(),
  failure: z.string().nullable(),
  orderWaits,
  boltId: z.int().nullable(),
});

const billingAccount = z.object({
  id: z.int(),
  currency: z.string(),
  use_checkout: z.boolean().describe('A new Bolt or add-on is paid for before it is delivered'),
  hasCard: z.boolean(),
  hasPortal: z.boolean(),
  due: z.record(z.string(), z.int()).describe('By currency'),
  credit: z.record(z.string(), z.int()),
});

export type InvoiceLine = z.output<typeof invoiceLine>;
export type Invoice = z.output<typeof invoice>;
export type CreditNote = z.output<typeof creditNote>;
export type Checkout = z.output<typeof checkout>;
export type BillingAccount = z.output<typeof billingAccount>;

const invoiceResource = { type: 'invoices', schema: invoice, textId: true } as const;
const noteResource = { type: 'credit_notes', schema: creditNote };
const accountResource = { type: 'billing_accounts', schema: billingAccount };
export const checkoutResource = { type: 'checkouts', schema: checkout };

const invoiceInput = z.object({ invoiceId: id });

const open = { billing: true, whileUnpaid: true } as const;
const read = { ...open, method: 'GET', danger: 'read', topics: ['billing'] } as const;
const ofInvoice = {
  access: { for: 'invoice', needs: 'billing.read' },
  input: invoiceInput,
} as const;
const change = {
  ...open,
  method: 'POST',
  danger: 'change',
  topics: ['billing', 'session'],
} as const;

const byStaff = {
  ...change,
  access: { for: 'invoice', needs: 'staff' },
  output: one(invoiceResource),
} as const;

export const invoicesApi = {
  list: operation({
    ...read,
    id: 'invoices.list',
    summary: 'List invoices, newest first',
    path: 'invoices',
    access: { for: 'caller' },
    input: listInput.extend({
      show: oneOf(['unpaid', 'overdue', 'paid']).optional(),
      boltId: id.optional(),
      customerId: id.optional(),
    }),
    output: page(invoiceResource),
  }),
  show: operation({
    ...read,
    ...ofInvoice,
    id: 'invoices.show',
    summary: 'Show an invoice',
    path: 'invoices/{invoiceId}',
    output: one(invoiceResource),
  }),
  pdf: operation({
    ...read,
    ...ofInvoice,
    id: 'invoices.pdf',
    summary: 'Download an invoice as PDF',
    path: 'invoices/{invoiceId}/pdf',
    output: download,
  }),
  checkout: operation({
    ...read,
    ...ofInvoice,
    id: 'invoices.checkout',
    summary: 'Show how far the payment of an invoice, and the delivery of what it buys, have come',
    path: 'billing/checkout/{invoiceId}',
    output: one(checkoutResource),
  }),
  pay: operation({
    ...change,
    id: 'invoices.pay',
    summary: 'Give the ways to pay an invoice: a page for a card, and the bank details',
    path: 'invoices/{invoiceId}/pay',
    access: { for: 'invoice', needs: 'billing.manage' },
    input: invoiceInput,
    output: one(checkoutResource),
  }),
  withdraw: operation({
    ...change,
    id: 'invoices.withdraw',
    summary: 'Withdraw the order of a Bolt that has not been paid for',
    method: 'DELETE',
    path: 'billing/checkout/{invoiceId}',
    access: { for: 'invoice', needs: 'billing.manage' },
    input: invoiceInput,
    output: one(invoiceResource),
  }),
  recordPayment: operation({
    ...byStaff,
    id: 'invoices.recordPayment',
    summary: 'Record a bank transfer. What is beyond the amount due becomes credit',
    path: 'invoices/{invoiceId}/payments',
    input: invoiceInput.extend({
      amount: amountFrom(1).optional().describe('Cents. All that is due if absent'),
      currency: currencyCode.optional().describe("It must be the invoice's"),
      reference: shortText.optional().describe("The bank's. Each counts once"),
    }),
  }),
  void: operation({
    ...byStaff,
    id: 'invoices.void',
    summary: 'Void an invoice of which nothing has been paid',
    path: 'invoices/{invoiceId}/void',
    input: invoiceInput,
  }),
  refund: operation({
    ...byStaff,
    id: 'invoices.refund',
    summary: 'Give money back the way it came. For a bank transfer, this records that you have',
    path: 'invoices/{invoiceId}/refund',
    input: invoiceInput.extend({
      amount: amountFrom(1).optional().describe('Cents. All that can be refunded if absent'),
    }),
  }),
  listNotes: operation({
    ...read,
    id: 'invoices.listNotes',
    summary: 'List credit notes, newest first',
    path: 'credit-notes',
    access: { for: 'account' },
    input: listInput.extend({ customerId: id.optional(), noteId: id.optional() }),
    output: page(noteResource),
  }),
  notePdf: operation({
    ...read,
    id: 'invoices.notePdf',
    summary: 'Download a credit note as PDF',
    path: 'credit-notes/{noteId}/pdf',
    access: { for: 'account' },
    input: z.object({ noteId: id }),
    output: download,
  }),
  credit: operation({
    ...byStaff,
    id: 'invoices.credit',
    summary: 'Issue a credit note for a part of an invoice, or all of it',
    path: 'invoices/{invoiceId}/credit',
    input: invoiceInput.extend({
      amount: amountFrom(1).optional().describe('Cents, with tax. All that is left if absent'),
      reasonCode: oneOf(REASON_CODES).default('goodwill'),
    }),
    output: one(noteResource),
    status: 201,
  }),
  account: operation({
    ...read,
    id: 'invoices.account',
    summary: 'Show what an account owes, its credit, and how it pays',
    path: 'billing',
    access: { for: 'account' },
    input: z.object({ customerId: id.optional().describe('For staff') }),
    output: one(accountResource),
  }),
  updateAccount: operation({
    ...change,
    id: 'invoices.updateAccount',
    summary: "Set a customer's currency for new purchases, and whether they are paid first",
    method: 'PATCH',
    path: 'accounts/{customerId}/billing',
    access: { for: 'staff' },
    input: z.object({
      customerId: id,
      currency: currencyCode.optional(),
      use_checkout: flag.optional(),
    }),
    output: one(accountResource),
  }),
  portal: operation({
    ...change,
    id: 'invoices.portal',
    summary: "Open Stripe's page for the saved card",
    path: 'billing/portal',
    access: { for: 'account', inPerson: true },
    input: z.object({}),
    output: plain(z.object({ url: z.string() })),
  }),
  run: operation({
    ...change,
    id: 'invoices.run',
    summary: 'Do now what is due: renewals, card payments, reminders. It also runs by itself',
    path: 'billing/run',
    access: { for: 'staff' },
    input: z.object({}),
    output: plain(z.object({ attended: z.int() })),
  }),
  stripeEvent: operation({
    ...change,
    id: 'invoices.stripeEvent',
    summary: 'Take a signed event from Stripe',
    path: 'billing/stripe-webhook',
    access: { for: 'anyone' },
    input: z.object({}),
    output: plain(z.object({ message: z.string() })),
    rawBody: true,
    unaudited: true,
  }),
};
