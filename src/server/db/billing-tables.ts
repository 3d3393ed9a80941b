import type { Json, Row, Time } from './columns.ts';

/** What is fixed once it is issued. Its id is its number, and it outlives its customer. */
interface Document {
  id: number;
  created_at: Time;
  customer_id: number;
  currency: string;
  lines: Json;
  /** Names and addresses as they were then, one to a line. */
  buyer: string;
  seller: string;
  search_key: string;
  subtotal: number;
  tax: number;
  total: number;
}

type OfInvoice = Row & { invoice_id: number; amount: number };

/** Amounts are in cents. */
export interface BillingTables {
  /** Those that admins have edited or added, by their ids. */
  plans: Row & { name: string; plan: Json };
  subscriptions: Row & {
    bolt_id: number;
    currency: string;
    items: Json;
    /** All is billed up to this time. Null while its Bolt is in the archive. */
    renews_at: Time | null;
    /** The change that waits for the end of the term. */
    scheduled: Json | null;
    /** The note on a price that staff have agreed. */
    contract: string | null;
  };
  /** An add-on that is billed in periods of its own. */
  recurring_charges: Row & {
    kind: 'certificate' | 'acd' | 'security';
    subject_id: number;
    bolt_id: number;
    description: string;
    currency: string;
    price: number;
    /** Both are null until it is delivered. */
    anchor: Time | null;
    renews_at: Time | null;
    /** The invoice for its first period, if that is paid first. */
    prepaid_by: number | null;
  };
  invoices: Document & {
    /** The Bolt whose users may see it. */
    bolt_id: number | null;
    subscription_id: number | null;
    due_at: Time;
    blocks_at: Time;
    /** What is delivered once it is paid. */
    purchase: Json | null;
    /** `due` from the payment of a purchase until its delivery. */
    outcome: 'due' | 'delivered' | 'failed' | null;
    amount_due: number;
    credit_used: number;
    amount_paid: number;
    /** What later changes of its subscription have given back as unused time, with tax. */
    returned: number;
    voided_at: Time | null;
    paid_at: Time | null;
    /** Why the card or the delivery last failed. */
    failure: string | null;
    remind_at: Time | null;
    charge_at: Time | null;
  };
  credit_notes: Document & {
    type: 'adjustment' | 'refundable';
    reason_code: string;
    invoice_id: number | null;
    available: number;
  };
  credit_uses: OfInvoice & { note_id: number };
  /** What came beyond the amount due is the `excess`, and has become a credit note. */
  payments: OfInvoice & { method: 'bank' | 'card'; reference: string; excess: number };
  /** Written before Stripe is asked. Its key makes asking again harmless. */
  payment_attempts: OfInvoice & {
    key: string;
    kind: 'checkout' | 'card';
    status: 'open' | 'succeeded' | 'failed';
    stripe_id: string | null;
    url: string | null;
    card: string | null;
  };
  refunds: OfInvoice & {
    key: string;
    payment_id: number;
    status: 'pending' | 'succeeded' | 'failed';
    /** The credit notes that it is paid from, and how much of each. */
    taken_from: Json;
    stripe_id: string | null;
    retry_at: Time | null;
  };
  document_numbers: { kind: 'invoices' | 'credit_notes'; last: number };
  buckets: Row & { customer_id: number; sites: number; storage: number; requests: number };
}
