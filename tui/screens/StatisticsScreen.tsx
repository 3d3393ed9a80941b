import { Text } from 'ink';
import { useContext, useState, type ReactNode } from 'react';
import {
  statisticsApi,
  type SiteFigures,
  type Statistics,
  type Usage,
} from '../../src/core/api/statistics.ts';
import type { Client } from '../../src/core/client/client.ts';
import type { Range } from '../../src/core/rules/figures.ts';
import {
  MEASURES,
  RANGE_CHOICES,
  siteFiguresView,
  TYPE_MEASURES,
  UPTIME_LABEL,
  uptimeText,
  usageView,
} from '../../src/core/views/statistics.ts';
import { NONE } from '../../src/core/views/view.ts';
import { useKeys } from '../keys/use-keys.ts';
import { useSelection } from '../keys/use-selection.ts';
import { ACCENT, Line, roomFor, Said, Title } from '../kit/Line.tsx';
import { Table, TABLE_MARGIN } from '../kit/Table.tsx';
import { BodySizeContext, type Screen } from '../shell.ts';
import { useData } from '../use-data.ts';
import { sparkline } from './sparkline.ts';
import { Status, statusHeight } from './Status.tsx';

type Of = { readonly siteId: number } | { readonly boltId: number };

async function load(
  client: Client,
  of: Of,
  range: Range,
): Promise<[Statistics & { sites?: SiteFigures[] }, Usage]> {
  return 'siteId' in of
    ? Promise.all([
        client.call(statisticsApi.ofSite, { ...of, range }),
        client.call(statisticsApi.siteUsage, of),
      ])
    : Promise.all([
        client.call(statisticsApi.ofBolt, { ...of, range }),
        client.call(statisticsApi.boltUsage, of),
      ]);
}

function Row({
  label,
  children,
}: {
  readonly label: string;
  readonly children: ReactNode;
}): ReactNode {
  return (
    <Line>
      <Said dim>{`  ${label.padEnd(18)}`}</Said>
      {children}
    </Line>
  );
}

function Overview({
  statistics,
  usage,
}: {
  readonly statistics: Statistics;
  readonly usage: Usage;
}): ReactNode {
  const { points, totals } = statistics;
  const types = TYPE_MEASURES.filter(({ key }) => totals[key]).map(
    (type) => `${type.label} ${type.text(totals)}`,
  );
  return (
    <>
      {MEASURES.map((measure) => (
        <Row key={measure.key} label={measure.label}>
          <Text color={ACCENT}>{sparkline(points.map((point) => point[measure.key]))}</Text>
          {`  ${measure.text(totals)}`}
        </Row>
      ))}
      <Row label="Content types">{types.join(', ') || NONE}</Row>
      <Row label={UPTIME_LABEL}>{uptimeText(statistics)}</Row>
      <Line />
      <Title>{usageView.title}</Title>
      {usageView.columns.map((column) => (
        <Row key={column.label} label={column.label}>
          {column.text(usage)}
        </Row>
      ))}
    </>
  );
}

function StatisticsScreen({ of }: { readonly of: Of }): ReactNode {
  const { width, height } = useContext(BodySizeContext);
  const [turn, setTurn] = useState(0);
  const [bySite, setBySite] = useState(false);
  const { value: range = '24h', label } = RANGE_CHOICES[turn % RANGE_CHOICES.length] ?? {};
  const data = useData(range, (client) => load(client, of, range));
  useKeys('screen', [
    { keys: ['t'], label: 'next range', run: () => setTurn(turn + 1) },
    'boltId' in of && {
      keys: ['s'],
      label: bySite ? 'over time' : 'by site',
      run: () => setBySite(!bySite),
    },
  ]);
  const [statistics, usage] = data.value ?? [];
  const status = { data, notice: usage && usageView.notice?.(usage) };
  const sites = statistics?.sites?.toSorted((a, b) => b.requests - a.requests) ?? [];
  const room = roomFor(sites.length, height - 1 - TABLE_MARGIN - statusHeight(status, width));
  const { selected, visible, bindings } = useSelection(sites, ({ id }) => id, room);
  useKeys('screen', bySite ? bindings : []);
  return (
    <>
      <Title aside={bySite ? `${label}, the busiest first` : label}>Statistics</Title>
      {bySite ? (
        <Table columns={siteFiguresView.columns} rows={visible} all={sites} selected={selected} />
      ) : (
        statistics && usage && <Overview statistics={statistics} usage={usage} />
      )}
      <Status {...status} />
    </>
  );
}

export function statisticsScreen(of: Of): Screen {
  return { crumb: 'Statistics', body: <StatisticsScreen of={of} /> };
}
