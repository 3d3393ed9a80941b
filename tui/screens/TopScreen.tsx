import { useContext, useState, type ReactNode } from 'react';
import type { Identified } from '../../src/core/actions/action.ts';
import { cloudApi, type Busy } from '../../src/core/api/cloud.ts';
import { sitesApi } from '../../src/core/api/sites.ts';
import { TOP_LISTS, TOP_SPANS, topNotice, topSpanText } from '../../src/core/views/top.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import { useKeys } from '../keys/use-keys.ts';
import { useSelection } from '../keys/use-selection.ts';
import { Line, Paragraph, roomFor, Title } from '../kit/Line.tsx';
import { Table, TABLE_MARGIN } from '../kit/Table.tsx';
import { Tabs } from '../kit/Tabs.tsx';
import { siteScreen } from '../places/hosting.ts';
import { openWhenLoaded } from '../places/moves.ts';
import { BodySizeContext, useShell, type Screen } from '../shell.ts';
import { useData } from '../use-data.ts';
import { Status, statusHeight } from './Status.tsx';

function TopScreen({ serverId }: { readonly serverId?: number }): ReactNode {
  const shell = useShell();
  const { width, height } = useContext(BodySizeContext);
  const [tab, setTab] = useState(0);
  const [span, setSpan] = useState(0);
  const minutes = TOP_SPANS[span % TOP_SPANS.length] ?? 1;
  const data = useData(`${minutes}`, (client) =>
    client.call(cloudApi.top, { minutes, serverId, limit: 100 }),
  );
  const list = TOP_LISTS[tab % TOP_LISTS.length] ?? TOP_LISTS[0];
  const busy: (Busy & { siteId?: number })[] = data.value?.[list.key] ?? [];
  const rows = busy.map((row, id) => ({ ...row, id }));
  const status = { data, notice: data.value && topNotice(data.value) };
  const room = roomFor(rows.length, height - 2 - TABLE_MARGIN - statusHeight(status, width));
  // By name, so that the row under the cursor stays the same while the ranks change.
  const { selected, visible, bindings } = useSelection(rows, ({ name }) => name, room);
  const block = selected && list.block?.(selected);
  const siteId = selected?.siteId;

  useKeys('screen', [
    siteId !== undefined && {
      keys: ['enter'],
      label: 'open',
      run: () =>
        openWhenLoaded(shell, shell.client.call(sitesApi.show, { siteId }).then(siteScreen)),
    },
    block && { keys: ['b'], label: 'block', run: () => startAction(shell, block) },
    { keys: ['tab', 'right'], label: 'next list', run: () => setTab(tab + 1) },
    { keys: ['t'], label: 'next span', run: () => setSpan(span + 1) },
    selected && { keys: ['c'], label: 'copy', run: () => shell.copy(selected.name) },
    ...bindings,
  ]);

  return (
    <>
      <Title aside={`in ${topSpanText(minutes)}`}>{list.view.title}</Title>
      <Line>
        <Tabs
          labels={TOP_LISTS.map(({ view }) => view.columns[0].label)}
          current={TOP_LISTS.indexOf(list)}
          width={width}
        />
      </Line>
      <Table<Busy & Identified>
        columns={list.view.columns}
        rows={visible}
        all={rows}
        selected={selected}
      />
      {data.value && rows.length === 0 && <Paragraph dim>{list.view.empty}</Paragraph>}
      <Status {...status} />
    </>
  );
}

export function topScreen(serverId?: number): Screen {
  return { crumb: 'Top', body: <TopScreen serverId={serverId} /> };
}
