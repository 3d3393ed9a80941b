import { useState, type ReactNode } from 'react';
import { setFirewallMode } from '../../../src/core/actions/firewall.ts';
import { firewallApi, type DomainSecurity } from '../../../src/core/api/firewall.ts';
import { FIREWALL_RANGES } from '../../../src/core/rules/firewall.ts';
import { MAX_PAGE_SIZE } from '../../../src/core/rules/pagination.ts';
import {
  domainSecurityView,
  FIREWALL_MEASURES,
  FIREWALL_RANGE_CHOICES,
  firewallEventsView,
  firewallExceptionsView,
  NOT_COUNTED,
} from '../../../src/core/views/firewall.ts';
import { listNotice } from '../../../src/core/views/view.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { useRead } from '../../data/use-read.ts';
import { ChoiceControl } from '../../forms/ChoiceControl.tsx';
import { Card } from '../../kit/Card.tsx';
import { EmptyState } from '../../kit/EmptyState.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Pagination } from '../../kit/Pagination.tsx';
import { Section } from '../../kit/Section.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { ListPage } from '../../views/List.tsx';
import { Table } from '../../views/Table.tsx';
import { useListAddress } from '../../views/use-list-address.ts';
import { Chart } from '../statistics/Chart.tsx';
import { AddonGate } from './AddonGate.tsx';
import { SiteSecurityPage } from './SiteSecurityPage.tsx';

interface OfDomain {
  readonly row: DomainSecurity;
}

function History({ row: { environmentId: siteId, domain, firewallMode } }: OfDomain): ReactNode {
  const address = useListAddress();
  const range = FIREWALL_RANGES.find((known) => known === address.members.range) ?? '24h';
  const query = useRead(
    firewallApi.history,
    { siteId, domain, range },
    { keepOld: true, live: true },
  );
  return (
    <>
      <ChoiceControl
        label="The last"
        choices={FIREWALL_RANGE_CHOICES}
        value={range}
        onChange={(range) => address.change({ range })}
      />
      <Notice>{firewallMode === 'off' ? NOT_COUNTED : null}</Notice>
      <Loaded query={query}>
        {(history) => (
          <div className="grid gap-4 lg:grid-cols-2">
            {FIREWALL_MEASURES.map((measure) => (
              <Card
                key={measure.key}
                title={measure.label}
                aside={
                  <span className="text-base font-semibold tabular-nums">
                    {measure.format(history.totals[measure.key])}
                  </span>
                }
              >
                <Chart measure={measure} statistics={history} />
              </Card>
            ))}
          </div>
        )}
      </Loaded>
    </>
  );
}

function Exceptions({ row: { environmentId: siteId, domain } }: OfDomain): ReactNode {
  const [page, setPage] = useState(1);
  const view = firewallExceptionsView;
  return (
    <Section title={view.title}>
      <Loaded query={useRead(firewallApi.exceptions, { siteId, domain, page }, { keepOld: true })}>
        {({ rows, meta }) => (
          <>
            {rows.length === 0 ? (
              <EmptyState text={view.empty} />
            ) : (
              <Table view={view} rows={rows} />
            )}
            <Pagination meta={meta} onPage={setPage} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

function DomainFirewall({ row }: OfDomain): ReactNode {
  const { environmentId: siteId, domain } = row;
  if (!row.hasFirewall) return <AddonGate addon="firewall" domainId={row.id} />;
  return (
    <>
      <History row={row} />
      <Section title={firewallEventsView.title}>
        <ListPage
          embedded
          live
          view={firewallEventsView}
          operation={firewallApi.events}
          within={{ siteId, domain }}
        />
      </Section>
      <Exceptions row={row} />
    </>
  );
}

export function SiteFirewall(): ReactNode {
  const { id: siteId } = useSite();
  const { members } = useListAddress();
  const view = domainSecurityView;
  return (
    <SiteSecurityPage title={view.title} purpose={view.purpose}>
      <Loaded
        query={useRead(firewallApi.domains, { siteId, perPage: MAX_PAGE_SIZE }, { live: true })}
      >
        {({ rows }) => {
          const chosen =
            rows.find(({ domain }) => domain === members.domain) ??
            rows.find(({ hasFirewall }) => hasFirewall) ??
            rows[0];
          return (
            <>
              <Notice>{listNotice(view, rows)}</Notice>
              <Table view={view} rows={rows} linkTo={({ domain }) => `?domain=${domain}`} />
              {chosen && (
                <>
                  <div className="flex flex-wrap items-center justify-between gap-3 border-t pt-6">
                    <h2 className="text-lg font-semibold wrap-anywhere">{chosen.domain}</h2>
                    {chosen.hasFirewall && <ActionButton action={setFirewallMode} row={chosen} />}
                  </div>
                  <DomainFirewall key={chosen.id} row={chosen} />
                </>
              )}
            </>
          );
        }}
      </Loaded>
    </SiteSecurityPage>
  );
}
