import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { blockAgent, blockIp } from '../../../src/core/actions/blocks.ts';
import { blocksApi } from '../../../src/core/api/blocks.ts';
import { cloudApi, type Busy, type Top } from '../../../src/core/api/cloud.ts';
import { capitalize } from '../../../src/core/rules/text.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { agentBlocksView, ipBlocksView } from '../../../src/core/views/blocks.ts';
import {
  TOP_LISTS,
  TOP_SPANS,
  topNotice,
  topSpanText,
  type TopList,
} from '../../../src/core/views/top.ts';
import { ActionLink, ActionPage } from '../../actions/ActionPage.tsx';
import { useStartAction } from '../../actions/use-start-action.tsx';
import { useRead } from '../../data/use-read.ts';
import { Button } from '../../kit/Button.tsx';
import { EmptyState } from '../../kit/EmptyState.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { Section } from '../../kit/Section.tsx';
import { TabLinks } from '../../kit/Tabs.tsx';
import { ListPage } from '../../views/List.tsx';
import { PlainTable } from '../../views/PlainTable.tsx';

const AT_ONCE = 'It holds at once, for cached pages too. Certificates are still renewed.';

export function IpBlocks(): ReactNode {
  return (
    <ListPage
      view={ipBlocksView}
      operation={blocksApi.listIps}
      action={<ActionLink action={blockIp} to={webPaths.createIpBlock} />}
    />
  );
}

export function CreateIpBlock(): ReactNode {
  return <ActionPage action={blockIp} purpose={AT_ONCE} back={webPaths.ipBlocks} />;
}

export function AgentBlocks(): ReactNode {
  return (
    <ListPage
      view={agentBlocksView}
      operation={blocksApi.listAgents}
      action={<ActionLink action={blockAgent} to={webPaths.createAgentBlock} />}
    />
  );
}

export function CreateAgentBlock(): ReactNode {
  return <ActionPage action={blockAgent} purpose={AT_ONCE} back={webPaths.userAgents} />;
}

type BusyRow = Busy & { readonly id: string; readonly siteId?: number; readonly boltId?: number };

function BusyTable({ list, top }: { readonly list: TopList; readonly top: Top }): ReactNode {
  const { start } = useStartAction();
  const rows: BusyRow[] = top[list.key].map((row) => ({ ...row, id: row.name }));
  const blockButton = (row: BusyRow): ReactNode => {
    // A visitor that names no user agent leaves no text to block.
    const action = row.name !== '' && list.block?.(row);
    return (
      action && (
        <Button look="quiet" aria-label={`Block ${row.name}`} onClick={() => start({ action })}>
          Block
        </Button>
      )
    );
  };
  return (
    <Section title={list.view.title}>
      {rows.length === 0 ? (
        <EmptyState text={list.view.empty} />
      ) : (
        <PlainTable<BusyRow>
          view={list.view}
          rows={rows}
          linkTo={({ boltId, siteId }) =>
            boltId && siteId ? webPaths.site(boltId, siteId) : undefined
          }
          control={list.block && blockButton}
        />
      )}
    </Section>
  );
}

export function TopPage(): ReactNode {
  const asked = Number(useSearchParams()[0].get('minutes'));
  const minutes = TOP_SPANS.includes(asked) ? asked : TOP_SPANS[0];
  const query = useRead(cloudApi.top, { minutes, limit: 10 }, { keepOld: true, live: true });
  const tabs = TOP_SPANS.map((span) => ({
    label: capitalize(topSpanText(span)),
    to: `?minutes=${span}`,
    current: span === minutes,
  }));
  return (
    <Page title="Traffic" purpose="Who is asking for what right now, on all servers.">
      <TabLinks label="Span" tabs={tabs} />
      <Loaded query={query}>
        {(top) => (
          <>
            <Notice>{topNotice(top)}</Notice>
            {TOP_LISTS.map((list) => (
              <BusyTable key={list.key} list={list} top={top} />
            ))}
          </>
        )}
      </Loaded>
    </Page>
  );
}
