import type { Fact } from '../actions/action.ts';
import {
  BILLING_ACCOUNT_ACTIONS,
  billingSubject,
  INVOICE_ACTIONS,
  withdrawOrder,
} from '../actions/invoices.ts';
import type { BillingAccount, CreditNote, Invoice } from '../api/invoices.ts';
import { lineText, reasonText } from '../rules/billing.ts';
import { formatDate } from '../rules/dates.ts';
import { formatPrice } from '../rules/units.ts';
import { tabsOn } from './filters.ts';
import type { Column, Tone, View } from './view.ts';

const TONES: Record<Invoice['status'], Tone> = {
  pending: 'neutral',
  posted: 'secondary',
  payment_due: 'busy',
  not_paid: 'bad',
  paid: 'good',
  voided: 'neutral',
  refund_due: 'busy',
  refunded: 'neutral',
};

type Document = Invoice | CreditNote;

function money<Row extends Document>(label: string, amount: (row: Row) => number): Column<Row> {
  return { label, text: (row) => formatPrice(amount(row), row.currency) };
}

const number: Column<Document> = { label: 'Number', text: (row) => row.number };
const customer: Column<Document> = {
  label: 'Customer',
  text: (row) => row.customerName,
  staffOnly: true,
};
const total = money('Total', (row) => row.total);
const tax = money('Tax', (row) => row.tax);

const status: Column<Invoice> = {
  label: 'Status',
  text: (row) => row.status.replace('_', ' '),
  tone: (row) => TONES[row.status],
};
const dates: Column<Invoice>[] = [
  { label: 'Date', text: (row) => formatDate(row.invoiceDate), dim: true, minor: true },
  { label: 'Due date', text: (row) => formatDate(row.dueDate), dim: true },
];
const creditUsed = money<Invoice>('Credit used', (row) => row.creditUsed);
const due = money<Invoice>('Amount due', (row) => row.amountDue);

function overdueText({ number, status, blocksAt, failure }: Invoice): string | null {
  if (status === 'not_paid') return `The account is blocked until ${number} is paid.`;
  if (status !== 'payment_due' || !blocksAt) return failure;
  return `${failure ?? ''} Pay ${number} before ${formatDate(blocksAt)}, when the account is blocked.`.trim();
}

export const invoicesView: View<Invoice> = {
  title: 'Invoices',
  purpose: 'What has been billed, and what is still to be paid.',
  empty: 'No invoices.',
  columns: [number, customer, ...dates, total, { ...creditUsed, minor: true }, due, status],
  details: [
    number,
    customer,
    status,
    ...dates,
    tax,
    total,
    creditUsed,
    money('Paid', (row) => row.amountPaid),
    money('Refunded', (row) => row.amountRefunded),
    due,
  ],
  actions: [withdrawOrder, ...INVOICE_ACTIONS],
  filters: [tabsOn('show', { '': 'All', unpaid: 'Unpaid', overdue: 'Overdue', paid: 'Paid' })],
  notice: overdueText,
  sharedNotice: (row) => (row.blocksAt ? overdueText(row) : null),
};

export const notesView: View<CreditNote> = {
  title: 'Credit notes',
  purpose: 'What has been given back. Credit is used on the next invoices by itself.',
  empty: 'No credit notes.',
  columns: [
    number,
    customer,
    { label: 'Type', text: ({ type }) => type, minor: true },
    { label: 'Date', text: ({ date }) => formatDate(date), dim: true },
    { label: 'Reason', text: ({ reasonCode }) => reasonText(reasonCode) },
    total,
    money('Available', (row) => row.availableAmount),
  ],
};

/** Each line's amount, and what it is for. */
export function lineFacts({ lines, currency }: Pick<Document, 'lines' | 'currency'>): Fact[] {
  return lines.map((line) => ({
    label: formatPrice(line.amount, currency),
    value: lineText(line),
  }));
}

function sums(byCurrency: Readonly<Record<string, number>>): string {
  return (
    Object.entries(byCurrency)
      .map(([currency, cents]) => formatPrice(cents, currency))
      .join(' and ') || 'nothing'
  );
}

export const billingAccountView: View<BillingAccount> = {
  title: 'Billing',
  purpose: 'What the account owes, and how it pays.',
  empty: '',
  columns: [{ label: 'Account', text: (row) => billingSubject.nameOf(row) }],
  details: [
    { label: 'Currency', text: ({ currency }) => currency },
    { label: 'Due', text: (row) => sums(row.due) },
    { label: 'Credit', text: ({ credit }) => sums(credit) },
    {
      label: 'Pays',
      text: ({ hasCard, use_checkout }) =>
        `${hasCard ? 'with a saved card' : 'each invoice'}, ${use_checkout ? 'before' : 'after'} delivery`,
    },
  ],
  actions: BILLING_ACCOUNT_ACTIONS,
};
