import type { ReactNode } from 'react';
import { createCustomer, createStaffUser } from '../../src/core/actions/users.ts';
import { auditApi } from '../../src/core/api/audit.ts';
import { serversApi } from '../../src/core/api/servers.ts';
import { usersApi } from '../../src/core/api/users.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { auditView } from '../../src/core/views/audit.ts';
import { serversView } from '../../src/core/views/servers.ts';
import { customersView, staffView } from '../../src/core/views/users.ts';
import { ActionButton } from '../actions/ActionButton.tsx';
import { mailApi, type Mail } from '../../src/core/api/mail.ts';
import { formatDateTime } from '../../src/core/rules/dates.ts';
import { mailView } from '../../src/core/views/mail.ts';
import { statusColumn } from '../../src/core/views/status.ts';
import { Card } from '../kit/Card.tsx';
import { Cell } from '../views/Cell.tsx';
import { ListPage } from '../views/List.tsx';

export function Customers(): ReactNode {
  return (
    <ListPage
      view={customersView}
      operation={usersApi.listCustomers}
      linkTo={(user) => webPaths.boltsOf(user.customerId)}
      action={<ActionButton look="primary" action={createCustomer} />}
    />
  );
}

export function Staff(): ReactNode {
  return (
    <ListPage
      view={staffView}
      operation={usersApi.listStaff}
      action={<ActionButton look="primary" action={createStaffUser} />}
    />
  );
}

export function Servers(): ReactNode {
  return <ListPage view={serversView} operation={serversApi.list} />;
}

function MailCard({ row }: { readonly row: Mail }): ReactNode {
  return (
    <Card
      title={row.subject}
      description={`To ${row.recipient}, ${formatDateTime(row.createdAt)} UTC`}
      aside={<Cell column={statusColumn} row={row} />}
    >
      {row.body && <p className="whitespace-pre-line wrap-anywhere">{row.body}</p>}
    </Card>
  );
}

export function Outbox(): ReactNode {
  return <ListPage view={mailView} operation={mailApi.list} Card={MailCard} />;
}

export function AuditLog(): ReactNode {
  return <ListPage view={auditView} operation={auditApi.list} />;
}
