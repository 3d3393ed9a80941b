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

export function AuditLog(): ReactNode {
  return <ListPage view={auditView} operation={auditApi.list} />;
}
