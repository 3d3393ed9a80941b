import type { Action } from '../../src/core/actions/action.ts';
import { payInvoice } from '../../src/core/actions/invoices.ts';
import { invoicesApi } from '../../src/core/api/invoices.ts';
import type { AwaitedCheckout } from '../../src/core/rules/billing.ts';
import { admits } from '../../src/core/rules/roles.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import type { Binding } from '../keys/keyboard.ts';
import type { Screen, Shell } from '../shell.ts';

export function opens(shell: Shell, key: string, label: string, screen: () => Screen): Binding {
  return { keys: [key], label, run: () => shell.open(screen()) };
}

export function openWhenLoaded(shell: Shell, loading: Promise<Screen>): void {
  shell.whenLoaded(loading, shell.open);
}

/** For an order that waits to be paid for. */
export function payKeys(shell: Shell, order: AwaitedCheckout | undefined): Binding[] {
  const invoiceId = order?.checkoutId;
  if (!invoiceId) return [];
  const run = (): void =>
    void shell.client.call(invoicesApi.show, { invoiceId }).then(
      (invoice) => startAction(shell, payInvoice, invoice),
      (error: unknown) => shell.say({ text: shell.explain(error), tone: 'bad' }),
    );
  return [{ keys: ['p'], label: 'pay', run }];
}

/** What `n` does in a list whose rows this action makes. */
export function creates(action: Action): (shell: Shell) => (() => void) | false {
  return (shell) => admits(action.only, shell.role) && (() => startAction(shell, action));
}
