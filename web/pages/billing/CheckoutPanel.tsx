import { useEffect, useState, type ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { invoicesApi, type Checkout } from '../../../src/core/api/invoices.ts';
import { errorText } from '../../../src/core/client/error-text.ts';
import { checkoutText, payFacts } from '../../../src/core/rules/billing.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { Facts } from '../../actions/Facts.tsx';
import { notify } from '../../data/notify.ts';
import { refreshTopics } from '../../data/query-client.ts';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { Button, Spinner } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { usePopup } from './use-popup.tsx';

const PAYMENT_TOPICS = [
  'billing',
  'session',
  'bolts',
  'certificates',
  'domains',
  'security',
] as const;

interface WaysProps {
  readonly checkout: Checkout;
  onReplaced(invoiceId: number): void;
}

function NewInvoiceButton({ checkout, onReplaced }: WaysProps): ReactNode {
  const { client } = useSession();
  const [busy, setBusy] = useState(false);
  const replace = async (): Promise<void> => {
    setBusy(true);
    try {
      onReplaced((await client.call(invoicesApi.pay, { invoiceId: checkout.id })).id);
    } catch (error) {
      notify('error', errorText(error));
    }
    await refreshTopics(PAYMENT_TOPICS);
    setBusy(false);
  };
  return (
    <Button look="primary" busy={busy} onClick={replace}>
      Get a new invoice
    </Button>
  );
}

function Ways(props: WaysProps): ReactNode {
  const { checkout } = props;
  const { client } = useSession();
  const popup = usePopup(
    async () => (await client.call(invoicesApi.pay, { invoiceId: checkout.id })).url,
  );
  const invoicePath = webPaths.invoice(checkout.id);
  const isOnInvoice = useParams().invoiceId !== undefined;
  const hasEnded = checkout.status !== 'open';
  useEffect(() => {
    if (hasEnded) void refreshTopics(PAYMENT_TOPICS);
  }, [hasEnded]);

  const byCard = checkout.takesCard && !hasEnded && (
    <Button look="primary" busy={popup.busy} onClick={popup.open}>
      Pay by card
    </Button>
  );
  return (
    <Card
      title="Payment"
      description={<span role="status">{checkoutText(checkout)}</span>}
      aside={checkout.orderWaits ? <NewInvoiceButton {...props} /> : byCard}
    >
      {!hasEnded && popup.notice}
      {!hasEnded && <Facts facts={payFacts(checkout)} />}
      {!hasEnded && !isOnInvoice && (
        <Link to={invoicePath} className="link">
          Show the invoice, with its lines and tax
        </Link>
      )}
    </Card>
  );
}

/** The provider's word comes a moment after the browser, and nobody should pay again meanwhile. */
function AwaitedPayment({ checkout }: { readonly checkout: Checkout }): ReactNode {
  return (
    <Card
      title="Payment"
      description={<span role="status">Your payment of {checkout.number} is being confirmed.</span>}
      aside={<Spinner />}
    />
  );
}

interface CheckoutPanelProps {
  readonly invoiceId: number;
  /** This is the window in which the card was given. */
  readonly isBackFromPaying?: boolean;
}

/** The ways to pay an invoice. It watches the server, which alone knows when it is paid. */
export function CheckoutPanel({ invoiceId, isBackFromPaying }: CheckoutPanelProps): ReactNode {
  const [replaced, setReplaced] = useState<Record<number, number>>({});
  const query = useRead(
    invoicesApi.checkout,
    { invoiceId: replaced[invoiceId] ?? invoiceId },
    { live: true },
  );
  const isOver = isBackFromPaying && query.data?.status === 'complete';
  // The opener has lost its hold on a window that has been at another site. A plain tab ignores this.
  useEffect(() => void (isOver && window.close()), [isOver]);
  return (
    <Loaded query={query}>
      {(checkout) =>
        isBackFromPaying && checkout.status === 'open' ? (
          <AwaitedPayment checkout={checkout} />
        ) : (
          <Ways checkout={checkout} onReplaced={(id) => setReplaced({ [invoiceId]: id })} />
        )
      }
    </Loaded>
  );
}
