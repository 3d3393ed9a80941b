import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { invoicesApi, type Checkout } from '../../../src/core/api/invoices.ts';
import { checkoutText, payFacts } from '../../../src/core/rules/billing.ts';
import { Facts } from '../../actions/Facts.tsx';
import { refreshTopics } from '../../data/query-client.ts';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { Button } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { usePopup } from './use-popup.tsx';

function Ways({ checkout }: { readonly checkout: Checkout }): ReactNode {
  const { client } = useSession();
  const popup = usePopup(
    async () => (await client.call(invoicesApi.pay, { invoiceId: checkout.id })).url,
  );
  const closePopup = useEffectEvent(() => popup.close());
  const hasEnded = checkout.status !== 'open';
  useEffect(() => {
    if (!hasEnded) return;
    closePopup();
    void refreshTopics(['billing', 'session', 'bolts', 'certificates', 'domains']);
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
      aside={byCard}
    >
      {!hasEnded && popup.notice}
      {!hasEnded && <Facts facts={payFacts(checkout)} />}
    </Card>
  );
}

/** The ways to pay an invoice. It watches the server, which alone knows when it is paid. */
export function CheckoutPanel({ invoiceId }: { readonly invoiceId: number }): ReactNode {
  const query = useRead(invoicesApi.checkout, { invoiceId }, { live: true });
  return <Loaded query={query}>{(checkout) => <Ways checkout={checkout} />}</Loaded>;
}
