import {
  addText,
  belongsTo,
  goesWith,
  index,
  recordTable,
  required,
  unique,
  type AnyDb,
} from './builder.ts';

type Table = ReturnType<typeof recordTable>;

/** Amounts can pass what PostgreSQL's integer holds, and its driver gives a bigint as text. */
const AMOUNT = 'double precision';

function withColumns(
  table: Table,
  columns: Partial<
    Record<'texts' | 'maybeTexts' | 'integers' | 'maybeIntegers' | 'amounts', string>
  >,
): Table {
  const kinds = [
    [columns.texts, 'text', true],
    [columns.maybeTexts, 'text', false],
    [columns.integers, 'integer', true],
    [columns.maybeIntegers, 'integer', false],
    [columns.amounts, AMOUNT, true],
  ] as const;
  let built = table;
  for (const [names, type, isRequired] of kinds)
    for (const name of names?.split(' ') ?? [])
      built = built.addColumn(name, type, (column) => (isRequired ? column.notNull() : column));
  return built;
}

async function alterTables(db: AnyDb): Promise<void> {
  const counts = {
    bolts: ['extra_storage', 'allocated_sites', 'allocated_storage', 'allocated_requests'],
    customers: ['had_trial'],
  };
  for (const [table, columns] of Object.entries(counts))
    for (const name of columns)
      await db.schema
        .alterTable(table)
        .addColumn(name, AMOUNT, (column) => column.notNull().defaultTo(0))
        .execute();
  // The next start fills it in from the catalogue, which is in the settings.
  await db.schema
    .alterTable('bolts')
    .addColumn('plan_terms', 'text', (column) => column.notNull().defaultTo(''))
    .execute();
  await db.schema.alterTable('customers').addColumn('use_checkout', 'integer').execute();
  await addText(db, 'bolts', 'trial_ends_at');
  await addText(db, 'customers', 'stripe_customer', 'stripe_card');
  await addText(db, 'mails', 'attachment');
}

async function addDocuments(db: AnyDb): Promise<void> {
  const document = {
    texts: 'currency lines buyer seller search_key',
    amounts: 'subtotal tax total',
  };
  await withColumns(withColumns(recordTable(db, 'invoices'), document), {
    texts: 'due_at blocks_at',
    maybeTexts: 'purchase outcome voided_at paid_at failure remind_at charge_at',
    integers: 'customer_id',
    maybeIntegers: 'bolt_id subscription_id',
    amounts: 'amount_due credit_used amount_paid returned',
  }).execute();
  await index(db, 'invoices', 'customer_id', 'amount_due');
  for (const column of ['bolt_id', 'remind_at', 'charge_at', 'outcome'])
    await index(db, 'invoices', column);
  await withColumns(withColumns(recordTable(db, 'credit_notes'), document), {
    texts: 'type reason_code',
    integers: 'customer_id',
    maybeIntegers: 'invoice_id',
    amounts: 'available',
  }).execute();
  for (const column of ['customer_id', 'invoice_id']) await index(db, 'credit_notes', column);
}

async function addOfInvoices(db: AnyDb): Promise<void> {
  const ofInvoice = (name: string): Table =>
    recordTable(db, name)
      .addColumn('invoice_id', 'integer', belongsTo('invoices'))
      .addColumn('amount', AMOUNT, required);
  await ofInvoice('credit_uses')
    .addColumn('note_id', 'integer', belongsTo('credit_notes'))
    .execute();
  await withColumns(ofInvoice('payments'), { texts: 'method reference', amounts: 'excess' })
    .addUniqueConstraint('payments_once', ['invoice_id', 'method', 'reference'])
    .execute();
  await withColumns(ofInvoice('payment_attempts'), {
    texts: 'kind status',
    maybeTexts: 'stripe_id url card',
  })
    .addColumn('key', 'text', unique)
    .execute();
  await withColumns(ofInvoice('refunds'), {
    texts: 'status taken_from',
    maybeTexts: 'stripe_id retry_at',
    integers: 'payment_id',
  })
    .addColumn('key', 'text', unique)
    .execute();
  for (const table of ['credit_uses', 'payment_attempts', 'refunds'])
    await index(db, table, 'invoice_id');
  await index(db, 'payments', 'reference');
}

export async function up(db: AnyDb): Promise<void> {
  await alterTables(db);
  await addDocuments(db);
  await addOfInvoices(db);
  await recordTable(db, 'plans')
    .addColumn('name', 'text', unique)
    .addColumn('plan', 'text', required)
    .execute();
  await withColumns(recordTable(db, 'subscriptions'), {
    texts: 'currency items',
    maybeTexts: 'renews_at scheduled contract',
  })
    .addColumn('bolt_id', 'integer', (column) => goesWith('bolts')(column).unique())
    .execute();
  await index(db, 'subscriptions', 'renews_at');
  await withColumns(recordTable(db, 'recurring_charges'), {
    texts: 'kind description currency',
    maybeTexts: 'anchor renews_at',
    integers: 'subject_id bolt_id',
    maybeIntegers: 'prepaid_by',
    amounts: 'price',
  })
    .addUniqueConstraint('recurring_charges_once', ['kind', 'subject_id'])
    .execute();
  for (const column of ['renews_at', 'bolt_id']) await index(db, 'recurring_charges', column);
  await withColumns(recordTable(db, 'buckets'), { amounts: 'sites storage requests' })
    .addColumn('customer_id', 'integer', (column) => goesWith('customers')(column).unique())
    .execute();
  await db.schema
    .createTable('document_numbers')
    .addColumn('kind', 'text', (column) => column.primaryKey())
    .addColumn('last', 'integer', required)
    .execute();
}
