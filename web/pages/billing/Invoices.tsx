import type { ReactNode } from 'react';
import { Navigate, useLocation, useParams, useSearchParams } from 'react-router';
import { asId } from '../../../src/core/actions/find.ts';
import { runBillingNow } from '../../../src/core/actions/invoices.ts';
import { hasStatus } from '../../../src/core/api/errors.ts';
import { invoicesApi, type CreditNote, type Invoice } from '../../../src/core/api/invoices.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { invoicesView, lineFacts, notesView } from '../../../src/core/views/invoices.ts';
import { visibleColumns } from '../../../src/core/views/view.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionButtons } from '../../actions/ActionButtons.tsx';
import { downloadPath } from '../../data/download.ts';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { TabLinks } from '../../kit/Tabs.tsx';
import { ListPage } from '../../views/List.tsx';
import { ViewDetails } from '../../views/ViewDetails.tsx';
import { AccountCard } from './AccountCard.tsx';
import { CheckoutPanel } from './CheckoutPanel.tsx';

const TABS = { [webPaths.invoices]: invoicesView.title, [webPaths.creditNotes]: notesView.title };

function BillingFrame({
  purpose,
  children,
}: {
  readonly purpose: string;
  readonly children: ReactNode;
}): ReactNode {
  const { user, client } = useSession();
  const { pathname } = useLocation();
  if (!user.billing) return <Navigate to={webPaths.landing} replace />;
  const tabs = Object.entries(TABS).map(([to, label]) => ({ label, to, current: to === pathname }));
  return (
    <Page
      title="Billing"
      purpose={purpose}
      action={client.asStaff && <ActionButton action={runBillingNow} />}
    >
      {!client.asStaff && <AccountCard />}
      <TabLinks label="Billing" tabs={tabs} />
      {children}
    </Page>
  );
}

export function Invoices(): ReactNode {
  return (
    <BillingFrame purpose={invoicesView.purpose}>
      <ListPage
        embedded
        view={invoicesView}
        operation={invoicesApi.list}
        linkTo={({ id }) => webPaths.invoice(id)}
      />
    </BillingFrame>
  );
}

function PdfLink({ path }: { readonly path: string }): ReactNode {
  return (
    <ButtonLink reloadDocument to={path}>
      Download PDF
    </ButtonLink>
  );
}

function Lines({ of }: { readonly of: Invoice | CreditNote }): ReactNode {
  return (
    <ul className="divide-y">
      {lineFacts(of).map(({ label, value }) => (
        <li key={value} className="flex justify-between gap-4 py-2">
          <span className="wrap-anywhere">{value}</span>
          <span className="whitespace-nowrap tabular-nums">{label}</span>
        </li>
      ))}
    </ul>
  );
}

function NoteCard({ row }: { readonly row: CreditNote }): ReactNode {
  const { client } = useSession();
  const details = visibleColumns(notesView.columns.slice(1), client.asStaff);
  return (
    <Card
      title={row.number}
      aside={<PdfLink path={downloadPath(client, invoicesApi.notePdf, { noteId: row.id })} />}
    >
      <Lines of={row} />
      <ViewDetails view={{ ...notesView, details }} row={row} />
    </Card>
  );
}

export function CreditNotes(): ReactNode {
  return (
    <BillingFrame purpose={notesView.purpose}>
      <ListPage embedded view={notesView} operation={invoicesApi.listNotes} Card={NoteCard} />
    </BillingFrame>
  );
}

function WithInvoice({ children }: { children(invoice: Invoice): ReactNode }): ReactNode {
  const invoiceId = asId(useParams().invoiceId ?? '');
  const query = useRead(
    invoicesApi.show,
    { invoiceId: invoiceId ?? 0 },
    { enabled: invoiceId !== undefined },
  );
  if (!invoiceId || hasStatus(query.error, 404)) return <Navigate to={webPaths.invoices} replace />;
  return <Loaded query={query}>{children}</Loaded>;
}

export function InvoicePage(): ReactNode {
  const { client } = useSession();
  return (
    <WithInvoice>
      {(invoice) => (
        <Page
          title={`Invoice ${invoice.number}`}
          purpose={`To ${invoice.customerName}.`}
          action={
            <PdfLink path={downloadPath(client, invoicesApi.pdf, { invoiceId: invoice.id })} />
          }
        >
          <Notice>{invoicesView.notice?.(invoice)}</Notice>
          {(invoice.amountDue > 0 || invoice.orderWaits) && !client.asStaff && (
            <CheckoutPanel invoiceId={invoice.id} />
          )}
          <Card title="Lines" description="Before tax.">
            <Lines of={invoice} />
          </Card>
          <Card title="Details">
            <ViewDetails view={invoicesView} row={invoice} />
            <ActionButtons view={invoicesView} row={invoice} />
          </Card>
        </Page>
      )}
    </WithInvoice>
  );
}

/** Where Stripe sends the browser back to. Coming here grants nothing. */
export function CheckoutPage(): ReactNode {
  const isPaid = useSearchParams()[0].has('paid');
  return (
    <WithInvoice>
      {(invoice) => (
        <Page
          title="Checkout"
          purpose={invoice.lines[0]?.description ?? ''}
          action={<ButtonLink to={webPaths.invoice(invoice.id)}>Show the invoice</ButtonLink>}
        >
          <CheckoutPanel invoiceId={invoice.id} isBackFromPaying={isPaid} />
        </Page>
      )}
    </WithInvoice>
  );
}
