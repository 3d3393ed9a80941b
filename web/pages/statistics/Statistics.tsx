import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import {
  statisticsApi,
  type Figures,
  type Statistics,
  type Usage,
} from '../../../src/core/api/statistics.ts';
import { RANGES, type Range } from '../../../src/core/rules/figures.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import {
  MEASURES,
  RANGE_CHOICES,
  siteFiguresView,
  TYPE_MEASURES,
  UPTIME_LABEL,
  uptimeText,
} from '../../../src/core/views/statistics.ts';
import { useRead } from '../../data/use-read.ts';
import { ChoiceControl } from '../../forms/ChoiceControl.tsx';
import { Card } from '../../kit/Card.tsx';
import { Detail, Details } from '../../kit/Details.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { Meter } from '../../kit/Meter.tsx';
import { Page } from '../../kit/Page.tsx';
import { Section } from '../../kit/Section.tsx';
import { useBolt, useSite } from '../../layouts/scopes.tsx';
import { Table } from '../../views/Table.tsx';
import { Chart } from './Chart.tsx';
import { UsageCard } from './UsageCard.tsx';

function useRange(): [Range, (range: string) => void] {
  const [parameters, setParameters] = useSearchParams();
  return [
    RANGES.find((range) => range === parameters.get('range')) ?? '24h',
    (range) => setParameters({ range }, { replace: true }),
  ];
}

function ContentTypes({ totals }: { readonly totals: Figures }): ReactNode {
  return (
    <Card title="Content types">
      <Details>
        {TYPE_MEASURES.map((type) => (
          <Detail key={type.key} label={type.label}>
            <span className="flex items-center justify-between gap-3 tabular-nums">
              {type.text(totals)}
              <Meter label={type.label} used={totals[type.key] ?? 0} limit={totals.requests || 1} />
            </span>
          </Detail>
        ))}
      </Details>
    </Card>
  );
}

interface ChartsProps {
  readonly query: UseQueryResult<Statistics>;
  readonly usage: UseQueryResult<Usage>;
  readonly children?: ReactNode;
}

function StatisticsPage({ query, usage, children }: ChartsProps): ReactNode {
  const [range, setRange] = useRange();
  return (
    <Page title="Statistics" purpose="Counted at the edge, for every request. Times are in UTC.">
      <ChoiceControl label="The last" choices={RANGE_CHOICES} value={range} onChange={setRange} />
      <Loaded query={query}>
        {(statistics) => (
          <div className="grid gap-4 lg:grid-cols-2">
            {MEASURES.map((measure) => (
              <Card
                key={measure.key}
                title={measure.label}
                aside={
                  <span className="text-base font-semibold tabular-nums">
                    {measure.text(statistics.totals)}
                  </span>
                }
              >
                <Chart measure={measure} statistics={statistics} />
              </Card>
            ))}
            <ContentTypes totals={statistics.totals} />
            <div className="grid gap-4">
              <Card
                title={UPTIME_LABEL}
                aside={
                  <span className="text-base font-semibold tabular-nums">
                    {uptimeText(statistics)}
                  </span>
                }
              />
              <UsageCard query={usage} />
            </div>
          </div>
        )}
      </Loaded>
      {children}
    </Page>
  );
}

export function SiteStatistics(): ReactNode {
  const [{ id: siteId }, [range]] = [useSite(), useRange()];
  return (
    <StatisticsPage
      query={useRead(statisticsApi.ofSite, { siteId, range }, { keepOld: true })}
      usage={useRead(statisticsApi.siteUsage, { siteId })}
    />
  );
}

export function BoltStatistics(): ReactNode {
  const [{ id: boltId }, [range]] = [useBolt(), useRange()];
  const query = useRead(statisticsApi.ofBolt, { boltId, range }, { keepOld: true });
  const sites = query.data?.sites ?? [];
  return (
    <StatisticsPage query={query} usage={useRead(statisticsApi.boltUsage, { boltId })}>
      {sites.length > 0 && (
        <Section title={siteFiguresView.title}>
          <Table
            view={siteFiguresView}
            rows={sites}
            linkTo={({ id }) => webPaths.siteStatistics(boltId, id)}
          />
        </Section>
      )}
    </StatisticsPage>
  );
}
