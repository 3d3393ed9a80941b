import type { Values } from '../../src/core/actions/action.ts';
import { openPortal, payInvoice, runBillingNow } from '../../src/core/actions/invoices.ts';
import { allocationApi } from '../../src/core/api/allocation.ts';
import { authApi } from '../../src/core/api/auth.ts';
import {
  invoicesApi,
  type BillingAccount,
  type CreditNote,
  type Invoice,
} from '../../src/core/api/invoices.ts';
import { subscriptionsApi, type Subscription } from '../../src/core/api/subscriptions.ts';
import type { Client } from '../../src/core/client/client.ts';
import { allocationView, bucketView } from '../../src/core/views/allocation.ts';
import {
  billingAccountView,
  invoicesView,
  lineFacts,
  notesView,
} from '../../src/core/views/invoices.ts';
import { subscriptionView } from '../../src/core/views/subscriptions.ts';
import type { View } from '../../src/core/views/view.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import type { Binding } from '../keys/keyboard.ts';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { listScreen } from '../screens/ListScreen.tsx';
import { summaryScreen } from '../screens/SummaryScreen.tsx';
import type { Screen, Shell } from '../shell.ts';
import { saveHere } from './download.ts';
import { creates, opens } from './moves.ts';

function invoiceKeys(shell: Shell, invoice: Invoice): Binding[] {
  const { id: invoiceId } = invoice;
  const savePdf = (): void =>
    saveHere(
      shell,
      shell.client.call(invoicesApi.pdf, { invoiceId }),
      () => `panel billing invoices pdf ${invoiceId}`,
    );
  return [
    { keys: ['p'], label: 'pay', run: () => startAction(shell, payInvoice, invoice) },
    { keys: ['x'], label: 'save PDF', run: savePdf },
  ];
}

export function invoicesScreen(within?: Values): Screen {
  return listScreen({
    view: invoicesView,
    operation: invoicesApi.list,
    within,
    keys: invoiceKeys,
    create: creates(runBillingNow),
    createLabel: 'run billing',
    enter: (row) =>
      detailScreen<Invoice>({
        view: invoicesView,
        row,
        load: (client) => client.call(invoicesApi.show, { invoiceId: row.id }),
        more: lineFacts,
        keys: invoiceKeys,
      }),
  });
}

function noteKeys(shell: Shell, { id: noteId }: CreditNote): Binding[] {
  const run = (): void =>
    saveHere(
      shell,
      shell.client.call(invoicesApi.notePdf, { noteId }),
      () => `panel billing notes pdf ${noteId}`,
    );
  return [{ keys: ['x'], label: 'save PDF', run }];
}

export function notesScreen(within?: Values): Screen {
  return listScreen({
    view: notesView,
    operation: invoicesApi.listNotes,
    within,
    keys: noteKeys,
    enter: (row, _client, load) =>
      detailScreen<CreditNote>({ view: notesView, row, load, more: lineFacts, keys: noteKeys }),
  });
}

/** The caller's own account, unless staff name another. */
export async function billingScreen(client: Client, customerId?: number): Promise<Screen> {
  const load = (reader: Client): Promise<BillingAccount> =>
    reader.call(invoicesApi.account, { customerId });
  const keys = (shell: Shell, { id, hasPortal }: BillingAccount): Binding[] => [
    opens(shell, 'I', 'invoices', () => invoicesScreen({ customerId: id })),
    opens(shell, 'N', 'credit notes', () => notesScreen({ customerId: id })),
    ...(hasPortal && customerId === undefined
      ? [{ keys: ['C'], label: 'card', run: () => startAction(shell, openPortal) }]
      : []),
  ];
  const whose = customerId === undefined ? 'Your account' : `Customer id ${customerId}`;
  const view: View<BillingAccount> = {
    ...billingAccountView,
    columns: [{ label: 'Account', text: () => whose }],
  };
  return detailScreen({ view, row: await load(client), load, keys, aspect: view.title });
}

export async function planScreen(client: Client, boltId: number): Promise<Screen> {
  const load = (reader: Client): Promise<Subscription> =>
    reader.call(subscriptionsApi.show, { boltId });
  const row = await load(client);
  const view = subscriptionView(row);
  const suggest = (shell: Shell): Promise<void> =>
    shell.client.call(subscriptionsApi.suggest, { boltId }).then(
      ({ text }) =>
        shell.say({ text, tone: 'neutral', command: `panel bolts plan suggest ${boltId}` }),
      (error: unknown) => shell.say({ text: shell.explain(error), tone: 'bad' }),
    );
  const keys = (shell: Shell): Binding[] => [
    { keys: ['s'], label: 'suggest a plan', run: () => void suggest(shell) },
    ...(row.billed ? [opens(shell, 'I', 'invoices', () => invoicesScreen({ boltId }))] : []),
  ];
  return detailScreen({ view, row, load, keys, aspect: view.title });
}

export async function allocationScreen(client: Client, named?: number): Promise<Screen> {
  const customerId = named ?? (await client.call(authApi.userInfo, {})).account_id;
  // Without a bucket this says so, and no screen opens.
  await client.call(allocationApi.bucket, { customerId });
  const bucket = (): Screen =>
    summaryScreen(bucketView, (reader) => reader.call(allocationApi.bucket, { customerId }));
  return listScreen({
    view: allocationView,
    operation: allocationApi.list,
    within: { customerId },
    keys: (shell) => [opens(shell, 'b', 'bucket', bucket)],
  });
}
