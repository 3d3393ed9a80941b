import type { ReactNode } from 'react';
import { payInvoice } from '../../../src/core/actions/invoices.ts';
import { cdnApi, type CdnOrder } from '../../../src/core/api/cdn.ts';
import { CDN_TEXTS } from '../../../src/core/flows/cdn/state.ts';
import { orderButtonText, PROVIDER_TEXTS } from '../../../src/core/rules/cdn.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { edgeLogView, ordersView } from '../../../src/core/views/cdn.ts';
import { statusColumn } from '../../../src/core/views/status.ts';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Cell } from '../../views/Cell.tsx';
import { ListPage } from '../../views/List.tsx';
import { RowMenu } from '../../views/Table.tsx';

const [, product, status = statusColumn, traffic, customer] = ordersView.columns;

function OrderCard({ row: order }: { readonly row: CdnOrder }): ReactNode {
  const { client } = useSession();
  const facts = [product, traffic, client.asStaff ? customer : undefined].flatMap(
    (column) => column?.text(order) ?? [],
  );
  const button = orderButtonText({
    cdn: { enabled: order.success, orderStatus: order.status, orderId: order.id },
  });
  return (
    <div className="flex flex-wrap items-center gap-3 rounded-lg border bg-surface p-4">
      <div className="min-w-48 flex-1 space-y-2">
        <p className="text-base font-semibold wrap-anywhere">{order.title}</p>
        <div className="flex flex-wrap items-center gap-2">
          <Cell column={status} row={order} />
          <span className="text-muted">{facts.join(' · ')}</span>
        </div>
      </div>
      {order.checkoutId && (
        <ButtonLink look="primary" to={webPaths.checkout(order.checkoutId)}>
          {payInvoice.label}
        </ButtonLink>
      )}
      <ButtonLink to={webPaths.cdnWizardFor(order.entries[0]?.domainId ?? 0, webPaths.orders)}>
        {button}
      </ButtonLink>
      <RowMenu view={ordersView} row={order} />
    </div>
  );
}

export function Orders(): ReactNode {
  const provider = useRead(cdnApi.offers, {}).data?.[0]?.provider;
  return (
    <ListPage
      view={{
        ...ordersView,
        purpose: `${ordersView.purpose} ${provider ? PROVIDER_TEXTS[provider] : ''}`,
      }}
      operation={cdnApi.list}
      Card={OrderCard}
      action={
        <ButtonLink look="primary" to={webPaths.cdnWizard}>
          {CDN_TEXTS.start}
        </ButtonLink>
      }
    />
  );
}

export function EdgeLog(): ReactNode {
  return <ListPage view={edgeLogView} operation={cdnApi.edgeLog} />;
}
