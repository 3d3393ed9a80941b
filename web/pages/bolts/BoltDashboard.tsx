import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Bolt } from '../../../src/core/api/bolts.ts';
import { statisticsApi } from '../../../src/core/api/statistics.ts';
import { formatLongDate } from '../../../src/core/rules/dates.ts';
import { PAGE_SIZE } from '../../../src/core/rules/pagination.ts';
import { countOf } from '../../../src/core/rules/text.ts';
import { UNLIMITED } from '../../../src/core/rules/units.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { boltColumns } from '../../../src/core/views/bolt-columns.ts';
import { boltServerColumn, boltsView } from '../../../src/core/views/bolts.ts';
import { boltSitesView } from '../../../src/core/views/sites.ts';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { Card } from '../../kit/Card.tsx';
import { Detail, Details } from '../../kit/Details.tsx';
import { EmptyState } from '../../kit/EmptyState.tsx';
import { Meter } from '../../kit/Meter.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { Place } from '../../kit/Place.tsx';
import { Section } from '../../kit/Section.tsx';
import { useBolt } from '../../layouts/scopes.tsx';
import { ColumnDetail } from '../../views/Cell.tsx';
import { Table } from '../../views/Table.tsx';
import { UsageCard } from '../statistics/UsageCard.tsx';
import { siteLink } from './links.tsx';
import { CreateSiteButton } from './BoltLists.tsx';

function PlanCard({ bolt }: { readonly bolt: Bolt }): ReactNode {
  return (
    <Card title="Plan">
      <Details>
        <ColumnDetail column={boltColumns.plan} row={bolt} />
        <Detail label="Sites">
          <span className="flex items-center gap-3">
            {boltColumns.sites.text(bolt)}
            {bolt.siteLimit !== UNLIMITED && (
              <Meter label="Sites in use" used={bolt.environments.length} limit={bolt.siteLimit} />
            )}
          </span>
        </Detail>
        <Detail label="Term ends">{formatLongDate(bolt.termEnd)}</Detail>
      </Details>
    </Card>
  );
}

function HostingCard({ bolt }: { readonly bolt: Bolt }): ReactNode {
  const { client } = useSession();
  return (
    <Card title="Hosting">
      <Details>
        {client.asStaff && <ColumnDetail column={boltColumns.customer} row={bolt} />}
        <ColumnDetail column={boltColumns.status} row={bolt} />
        {client.asStaff && <ColumnDetail column={boltServerColumn} row={bolt} />}
        <Detail label="Location">
          <Place {...bolt} />
        </Detail>
        <Detail label="Databases">
          <Link to={webPaths.databases(bolt.id)} className="link">
            {countOf(bolt.databases.length, 'database')}
          </Link>
        </Detail>
      </Details>
    </Card>
  );
}

export function BoltDashboard(): ReactNode {
  const bolt = useBolt();
  const { environments: sites } = bolt;
  const usage = useRead(statisticsApi.boltUsage, { boltId: bolt.id });
  const create = <CreateSiteButton bolt={bolt} />;
  const seeAll = (
    <Link to={webPaths.sites(bolt.id)} className="link">{`See all ${sites.length}`}</Link>
  );
  return (
    <Page
      title={bolt.name}
      purpose="The plan and the sites of this Bolt."
      action={sites.length > 0 && create}
    >
      <Notice>{boltsView.notice?.(bolt)}</Notice>
      <Section title="Sites" aside={sites.length > PAGE_SIZE && seeAll}>
        {sites.length > 0 ? (
          <Table view={boltSitesView} rows={sites.slice(0, PAGE_SIZE)} linkTo={siteLink} />
        ) : (
          <EmptyState text={boltSitesView.empty} action={create} />
        )}
      </Section>
      <div className="grid gap-4 lg:grid-cols-2">
        <PlanCard bolt={bolt} />
        <HostingCard bolt={bolt} />
      </div>
      <UsageCard query={usage} statistics={webPaths.statistics(bolt.id)} />
    </Page>
  );
}
