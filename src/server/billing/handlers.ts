import type { SelectQueryBuilder } from 'kysely';
import { randomUUID } from 'node:crypto';
import { conflict, invalid, notFound } from '../../core/api/errors.ts';
import { invoicesApi } from '../../core/api/invoices.ts';
import { NOTHING_DUE } from '../../core/rules/billing.ts';
import { formatPrice } from '../../core/rules/units.ts';
import { visibleTo } from '../access/scope.ts';
import { contains, pageOf } from '../db/lists.ts';
import { asFlag, type Tables } from '../db/schema.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { timestamp } from '../services.ts';
import { sendRefund } from '../stripe/cards.ts';
import { closeNeedlessPage, openCardPage, openPortal } from '../stripe/pages.ts';
import { takeStripeEvent } from '../stripe/webhook.ts';
import { getInvoice, inBooks, IS_OWED, type NoteRow } from './books.ts';
import { applyCredit } from './credit.ts';
import { creditable, creditPart } from './documents.ts';
import { calledAccount, updatePayer } from './payer.ts';
import { documentPdf } from './pdf.ts';
import {
  presentInvoices,
  presentNote,
  showBillingAccount,
  showCheckout,
  showInvoice,
} from './present.ts';
import { refuseUnknownCurrency, refuseUnpayable } from './prices.ts';
import { deliver, ordersBolt } from './purchases.ts';
import { orderRefund } from './refunds.ts';
import { runBilling } from './run.ts';
import { bookPayment, cancelPurchase, voidInvoice } from './settle.ts';
import { replaceLapsed } from './waiting-orders.ts';

const INVOICE_PLACE = { customer: 'invoices.customer_id', bolt: 'invoices.bolt_id' };

function selectNotes({
  db,
  caller,
}: Call<'account'>): SelectQueryBuilder<Tables, 'credit_notes', NoteRow> {
  const notes = db.selectFrom('credit_notes').selectAll();
  return caller.staffPowers ? notes : notes.where('customer_id', '=', caller.actsAs.customer_id);
}

export const invoiceHandlers: Handlers<typeof invoicesApi> = {
  list({ show, boltId, customerId, ...input }, call) {
    let query = call.db
      .selectFrom('invoices')
      .selectAll()
      .where(visibleTo(call.caller, 'billing.read', INVOICE_PLACE))
      .where(contains(input.q, 'search_key'));
    if (boltId) query = query.where('bolt_id', '=', boltId);
    if (customerId) query = query.where('customer_id', '=', customerId);
    if (show === 'unpaid') query = query.where('amount_due', '>', 0);
    if (show === 'overdue') query = query.where(IS_OWED).where('due_at', '<=', timestamp(call));
    if (show === 'paid') query = query.where('paid_at', 'is not', null);
    return pageOf(query.orderBy('id', 'desc'), input, (rows) => presentInvoices(call, rows));
  },

  show: ({ invoiceId }, call) => showInvoice(call, invoiceId),
  pdf: ({ invoiceId }, call) => documentPdf(call, 'invoices', invoiceId),
  checkout: ({ invoiceId }, call) => showCheckout(call, invoiceId),

  async pay(_input, call) {
    const { id: invoiceId, amount_due } =
      call.target.amount_due > 0
        ? call.target
        : await inBooks(call, (books) => replaceLapsed(books, call.target.id));
    const url =
      amount_due > 0 ? call.settings.stripe && (await openCardPage(call, invoiceId)) : undefined;
    // Without a page, credit may have paid it or the rest may have been written off.
    if (!url) await deliver(call, invoiceId);
    return showCheckout(call, invoiceId, url);
  },

  async withdraw({ invoiceId }, call) {
    await inBooks(call, async (books) => {
      if (!ordersBolt(await getInvoice(books.db, invoiceId)))
        throw conflict("Only a new Bolt's order can be withdrawn here, and only until it is paid.");
      await cancelPurchase(books, invoiceId, 'The order has been withdrawn.');
    });
    await closeNeedlessPage(call, invoiceId);
    return showInvoice(call, invoiceId);
  },

  async recordPayment({ invoiceId, amount, currency, reference = randomUUID() }, call) {
    const own = call.target.currency;
    if ((currency ?? own) !== own)
      throw invalid({ currency: `The invoice is in ${own}, not ${currency}.` });
    refuseUnpayable('amount', amount ?? 0, own);
    await inBooks(call, async (books) => {
      const { amount_due } = await getInvoice(books.db, invoiceId);
      if (amount_due === 0) throw conflict(NOTHING_DUE);
      if (
        !(await bookPayment(books, invoiceId, {
          method: 'bank',
          reference,
          amount: amount ?? amount_due,
        }))
      )
        throw invalid({ reference: 'A payment with this reference has been recorded already.' });
    });
    await deliver(call, invoiceId);
    return showInvoice(call, invoiceId);
  },

  async void({ invoiceId }, call) {
    await inBooks(call, async (books) => voidInvoice(books, await getInvoice(books.db, invoiceId)));
    return showInvoice(call, invoiceId);
  },

  async refund({ invoiceId, amount }, call) {
    await inBooks(call, (books) => orderRefund(books, invoiceId, amount));
    const ordered = call.db.selectFrom('refunds').select('id').where('invoice_id', '=', invoiceId);
    for (const { id } of await ordered.where('retry_at', 'is not', null).execute())
      await sendRefund(call, id);
    return showInvoice(call, invoiceId);
  },

  credit: ({ invoiceId, amount, reasonCode }, call) =>
    inBooks(call, async (books) => {
      const invoice = await getInvoice(books.db, invoiceId);
      const { currency } = invoice;
      const most = await creditable(books.db, invoice);
      if (most === 0) throw conflict('Nothing of this invoice is left to credit.');
      const total = amount ?? most;
      refuseUnpayable('amount', total, currency);
      if (total > most)
        throw invalid({
          amount: `${formatPrice(total, currency)} is more than the ${formatPrice(most, currency)} that is left to credit.`,
        });
      const { id } = await creditPart(books, invoice, total, reasonCode);
      await applyCredit(books, invoice.customer_id);
      return presentNote(
        await books.db
          .selectFrom('credit_notes')
          .selectAll()
          .where('id', '=', id)
          .executeTakeFirstOrThrow(),
      );
    }),

  listNotes({ customerId, noteId, ...input }, call) {
    let query = selectNotes(call).where(contains(input.q, 'search_key'));
    if (customerId) query = query.where('customer_id', '=', customerId);
    if (noteId) query = query.where('id', '=', noteId);
    return pageOf(query.orderBy('id', 'desc'), input, (rows) => rows.map(presentNote));
  },

  async notePdf({ noteId }, call) {
    if (!(await selectNotes(call).where('id', '=', noteId).executeTakeFirst()))
      throw notFound('Credit note');
    return documentPdf(call, 'credit_notes', noteId);
  },

  account: ({ customerId }, call) => showBillingAccount(call, calledAccount(call, customerId)),

  async updateAccount({ customerId, currency, use_checkout }, call) {
    if (currency) refuseUnknownCurrency(call.settings, 'currency', currency);
    await updatePayer(call.db, customerId, {
      currency,
      use_checkout: use_checkout === undefined ? undefined : asFlag(use_checkout),
    });
    return showBillingAccount(call, customerId);
  },

  portal: async (_input, call) => ({ url: await openPortal(call, call.caller.actsAs.customer_id) }),
  run: async (_input, call) => ({ attended: await runBilling(call) }),
  stripeEvent: async (_input, call) => ({ message: await takeStripeEvent(call) }),
};
