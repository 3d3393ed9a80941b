import type { ReactNode } from 'react';
import type { Values } from '../../../src/core/actions/action.ts';
import { importForAnyDomain } from '../../../src/core/actions/certificates.ts';
import { createPlan } from '../../../src/core/actions/plans.ts';
import { alertsApi } from '../../../src/core/api/alerts.ts';
import { auditApi } from '../../../src/core/api/audit.ts';
import { certificatesApi, type Certificate } from '../../../src/core/api/certificates.ts';
import { cloudApi } from '../../../src/core/api/cloud.ts';
import { mailApi, type Mail } from '../../../src/core/api/mail.ts';
import { plansApi } from '../../../src/core/api/plans.ts';
import { sitesApi } from '../../../src/core/api/sites.ts';
import { formatDateTime } from '../../../src/core/rules/dates.ts';
import { admits } from '../../../src/core/rules/roles.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { alertsView, TOTALS } from '../../../src/core/views/alerts.ts';
import { auditView } from '../../../src/core/views/audit.ts';
import { certificateOrdersView, expiringView } from '../../../src/core/views/certificates.ts';
import { dynamicRequestsView, lookupView } from '../../../src/core/views/cloud.ts';
import { mailView } from '../../../src/core/views/mail.ts';
import { catalogueView } from '../../../src/core/views/plans.ts';
import { allSitesView } from '../../../src/core/views/site-admin.ts';
import { statusColumn } from '../../../src/core/views/status.ts';
import type { View } from '../../../src/core/views/view.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { Card } from '../../kit/Card.tsx';
import { FigureTiles } from '../../kit/Figures.tsx';
import { Cell } from '../../views/Cell.tsx';
import { ListPage } from '../../views/List.tsx';

const TOTAL_PAGES = [webPaths.customers, webPaths.bolts, webPaths.allSites, webPaths.servers];

export function Alerts(): ReactNode {
  const overview = useRead(cloudApi.overview, {}).data;
  return (
    <ListPage live view={alertsView} operation={alertsApi.list} linkTo={({ path }) => path}>
      {overview && (
        <FigureTiles
          figures={TOTALS.map((column, index) => ({
            label: column.label,
            value: column.text(overview),
            to: TOTAL_PAGES[index],
          }))}
        />
      )}
    </ListPage>
  );
}

export function AllSites(): ReactNode {
  return (
    <ListPage
      view={allSitesView}
      operation={sitesApi.list}
      linkTo={({ boltId, id }) => webPaths.site(boltId, id)}
    />
  );
}

export function Lookup(): ReactNode {
  return (
    <ListPage
      view={lookupView}
      operation={cloudApi.lookup}
      linkTo={({ id, archived }) => (archived ? webPaths.archive : webPaths.bolt(id))}
    />
  );
}

export function DynamicRequests(): ReactNode {
  return (
    <ListPage
      view={dynamicRequestsView}
      operation={cloudApi.dynamicRequests}
      linkTo={({ id }) => webPaths.statistics(id)}
    />
  );
}

function AllCertificates({
  view,
  within,
}: {
  readonly view: View<Certificate>;
  readonly within?: Values;
}): ReactNode {
  return (
    <ListPage
      {...{ view, within }}
      operation={certificatesApi.list}
      linkTo={({ boltId, environmentId }) => webPaths.certificates(boltId, environmentId)}
      action={<ActionButton look="primary" action={importForAnyDomain} />}
    />
  );
}

export function CertificateOrders(): ReactNode {
  return <AllCertificates view={certificateOrdersView} />;
}

export function ExpiringSsl(): ReactNode {
  return <AllCertificates view={expiringView} within={{ show: 'expiring' }} />;
}

function MailCard({ row }: { readonly row: Mail }): ReactNode {
  return (
    <Card
      role="group"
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

export function Plans(): ReactNode {
  const { role } = useSession();
  return (
    <ListPage
      view={catalogueView}
      operation={plansApi.list}
      action={admits(createPlan.only, role) && <ActionButton look="primary" action={createPlan} />}
    />
  );
}
