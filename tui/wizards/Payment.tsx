import { useState, type ReactNode } from 'react';
import { invoicesApi, type Checkout } from '../../src/core/api/invoices.ts';
import {
  awaitedPayment,
  checkoutText,
  payFacts,
  type AwaitedCheckout,
} from '../../src/core/rules/billing.ts';
import { useKeys } from '../keys/use-keys.ts';
import { Between } from '../kit/Page.tsx';
import { ValueList } from '../kit/ValueList.tsx';
import { useShell } from '../shell.ts';

/** The ways to pay, each of which can be copied: a card's address is longer than a row. */
export function WaysToPay({ checkout }: { readonly checkout: Checkout }): ReactNode {
  return (
    <Between above={[{ text: checkoutText(checkout), tone: 'busy' }]}>
      <ValueList values={payFacts(checkout)} level="dialog" />
    </Between>
  );
}

/** Lets an order be paid for without leaving its wizard, which goes on once it is. */
export function Payment({ order }: { readonly order: AwaitedCheckout }): ReactNode {
  const shell = useShell();
  const [{ checkout, failure }, setAnswer] = useState<{ checkout?: Checkout; failure?: string }>(
    {},
  );
  const pay = (): void =>
    void shell.client.call(invoicesApi.pay, { invoiceId: order.checkoutId ?? 0 }).then(
      (opened) => setAnswer({ checkout: opened }),
      (error: unknown) => setAnswer({ failure: shell.explain(error) }),
    );
  useKeys('dialog', [{ keys: ['p'], label: 'pay', run: pay }]);
  if (checkout) return <WaysToPay checkout={checkout} />;
  return (
    <Between
      above={[
        { text: awaitedPayment(order), tone: 'busy' },
        { text: failure ?? 'Or press p to pay here.', tone: failure ? 'bad' : 'busy' },
      ]}
    />
  );
}
