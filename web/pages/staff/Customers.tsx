import type { ReactNode } from 'react';
import { Navigate, useLocation, useParams } from 'react-router';
import { asId } from '../../../src/core/actions/find.ts';
import { createLockdown } from '../../../src/core/actions/lockdowns.ts';
import { ACT_FOR, createCustomer } from '../../../src/core/actions/users.ts';
import { boltsApi } from '../../../src/core/api/bolts.ts';
import { cloudApi } from '../../../src/core/api/cloud.ts';
import { hasStatus } from '../../../src/core/api/errors.ts';
import { lockdownsApi } from '../../../src/core/api/lockdowns.ts';
import { usersApi, type User } from '../../../src/core/api/users.ts';
import { errorText } from '../../../src/core/client/error-text.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { boltsView } from '../../../src/core/views/bolts.ts';
import { accountsView } from '../../../src/core/views/cloud.ts';
import { lockdownsView } from '../../../src/core/views/lockdowns.ts';
import { customersView } from '../../../src/core/views/users.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionButtons } from '../../actions/ActionButtons.tsx';
import { ActionLink, ActionPage } from '../../actions/ActionPage.tsx';
import { beginActing } from '../../data/acting.ts';
import { notify } from '../../data/notify.ts';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { Button } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { Page } from '../../kit/Page.tsx';
import { Section } from '../../kit/Section.tsx';
import { TabLinks } from '../../kit/Tabs.tsx';
import { ListPage } from '../../views/List.tsx';
import { Table } from '../../views/Table.tsx';
import { ViewDetails } from '../../views/ViewDetails.tsx';
import { AccountCard } from '../billing/AccountCard.tsx';

export function Customers(): ReactNode {
  return (
    <ListPage
      view={customersView}
      operation={usersApi.listCustomers}
      linkTo={(user) => webPaths.customer(user.id)}
      action={<ActionButton look="primary" action={createCustomer} />}
    />
  );
}

function ActForButton({ user }: { readonly user: User }): ReactNode {
  const { client } = useSession();
  const act = (): Promise<void> =>
    client
      .call(usersApi.actFor, { userId: user.id })
      .then(beginActing, (error: unknown) => notify('error', errorText(error)));
  return (
    <Button look="primary" onClick={act}>
      {ACT_FOR}
    </Button>
  );
}

function LockdownCard({ user }: { readonly user: User }): ReactNode {
  const query = useRead(lockdownsApi.list, { customerId: user.customerId });
  return (
    <Section title={lockdownsView.title}>
      <Loaded query={query}>{({ rows }) => <Table view={lockdownsView} rows={rows} />}</Loaded>
    </Section>
  );
}

function CustomerFrame({ children }: { children(user: User): ReactNode }): ReactNode {
  const userId = asId(useParams().userId ?? '');
  const { pathname } = useLocation();
  const { billing } = useSession().user;
  const query = useRead(usersApi.show, { userId: userId ?? 0 }, { enabled: userId !== undefined });
  if (!userId || hasStatus(query.error, 404)) return <Navigate to={webPaths.customers} replace />;
  if (query.data && query.data.role !== 'customer') return <Navigate to={webPaths.staff} replace />;
  const tabs = (user: User): Record<string, string> => ({
    Overview: webPaths.customer(userId),
    Bolts: webPaths.customerBolts(userId),
    ...(billing && {
      Invoices: `${webPaths.invoices}?${new URLSearchParams({ q: user.email }).toString()}`,
    }),
    'Audit log': `${webPaths.audit}?customerId=${user.customerId}`,
  });
  return (
    <Loaded query={query}>
      {(user) => (
        <Page
          title={user.name}
          purpose={`Customer ${user.customerId}.`}
          action={<ActForButton user={user} />}
        >
          <TabLinks
            label="Customer"
            tabs={Object.entries(tabs(user)).map(([label, to]) => ({
              label,
              to,
              current: to === pathname,
            }))}
          />
          {children(user)}
        </Page>
      )}
    </Loaded>
  );
}

export function CustomerPage(): ReactNode {
  const { billing } = useSession().user;
  return (
    <CustomerFrame>
      {(user) => (
        <>
          {user.lockType && <LockdownCard user={user} />}
          <Card title="Details">
            <ViewDetails view={customersView} row={user} />
          </Card>
          <Card title="Support" description="Each of these is written to the audit log.">
            <ActionButtons view={customersView} row={user} />
          </Card>
          {billing && <AccountCard customerId={user.customerId} />}
        </>
      )}
    </CustomerFrame>
  );
}

export function CustomerBolts(): ReactNode {
  return (
    <CustomerFrame>
      {({ customerId }) => (
        <ListPage
          embedded
          view={{ ...boltsView, empty: 'This customer has no Bolts.' }}
          operation={boltsApi.list}
          within={{ customerId }}
          linkTo={({ id }) => webPaths.bolt(id)}
        />
      )}
    </CustomerFrame>
  );
}

export function Accounts(): ReactNode {
  return (
    <ListPage
      view={accountsView}
      operation={cloudApi.accounts}
      linkTo={({ id }) => webPaths.boltsOf(id)}
    />
  );
}

export function Lockdowns(): ReactNode {
  return (
    <ListPage
      view={lockdownsView}
      operation={lockdownsApi.list}
      linkTo={({ id }) => webPaths.boltsOf(id)}
      action={<ActionLink action={createLockdown} to={webPaths.createLockdown} />}
    />
  );
}

export function CreateLockdown(): ReactNode {
  return (
    <ActionPage
      action={createLockdown}
      purpose="It holds at once, and ends the customer's SSH sessions."
      back={webPaths.lockdown}
    />
  );
}
