import { useMemo, type ReactNode } from 'react';
import {
  Navigate,
  Outlet,
  useLocation,
  useNavigate,
  useOutletContext,
  useParams,
} from 'react-router';
import type { Identified } from '../../../src/core/actions/action.ts';
import { asId } from '../../../src/core/actions/find.ts';
import { rebuildConfig } from '../../../src/core/actions/rebuild.ts';
import {
  createServer,
  daemonLogs,
  editServer,
  newJoinToken,
  restartDaemon,
  revokeServer,
} from '../../../src/core/actions/servers.ts';
import { boltsApi } from '../../../src/core/api/bolts.ts';
import { cronjobsApi } from '../../../src/core/api/cronjobs.ts';
import { databasesApi } from '../../../src/core/api/databases.ts';
import { hasStatus } from '../../../src/core/api/errors.ts';
import { jobsApi, REBUILD_JOB, type Job } from '../../../src/core/api/jobs.ts';
import { serversApi, type Server } from '../../../src/core/api/servers.ts';
import type { ListOperation } from '../../../src/core/client/paging.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { boltsView } from '../../../src/core/views/bolts.ts';
import { cronjobsView } from '../../../src/core/views/cronjobs.ts';
import { databasesView } from '../../../src/core/views/databases.ts';
import { rebuildsView } from '../../../src/core/views/jobs.ts';
import { serversView } from '../../../src/core/views/servers.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { ActionLink, ActionPage } from '../../actions/ActionPage.tsx';
import { useRead } from '../../data/use-read.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { FormPanel, Page } from '../../kit/Page.tsx';
import { Place } from '../../kit/Place.tsx';
import { TabLinks } from '../../kit/Tabs.tsx';
import { ListPage } from '../../views/List.tsx';
import type { TableProps } from '../../views/Table.tsx';
import { LogViewer } from '../tools/Logs.tsx';
import { MachineCards } from './MachineCards.tsx';

export function Servers(): ReactNode {
  return (
    <ListPage
      view={serversView}
      operation={serversApi.list}
      linkTo={({ id }) => webPaths.server(id)}
      action={<ActionLink action={createServer} to={webPaths.createServer} />}
    />
  );
}

export function CreateServer(): ReactNode {
  return (
    <ActionPage
      action={createServer}
      purpose="A server gets Bolts only once its agent has joined."
      back={webPaths.servers}
    />
  );
}

export function ServerScope(): ReactNode {
  const serverId = asId(useParams().serverId ?? '');
  const query = useRead(
    serversApi.show,
    { serverId: serverId ?? 0 },
    { enabled: Boolean(serverId) },
  );
  if (!serverId || hasStatus(query.error, 404)) return <Navigate to={webPaths.servers} replace />;
  return <Loaded query={query}>{(server) => <Outlet key={serverId} context={server} />}</Loaded>;
}

function useServer(): Server {
  return useOutletContext();
}

const TABS = {
  Overview: webPaths.server,
  Bolts: webPaths.serverBolts,
  Databases: webPaths.serverDatabases,
  Crons: webPaths.serverCrons,
  Logs: webPaths.serverLogs,
};

function ServerFrame({ children }: { readonly children: ReactNode }): ReactNode {
  const server = useServer();
  const { pathname } = useLocation();
  const tabs = Object.entries(TABS).map(([label, pathOf]) => ({
    label,
    to: pathOf(server.id),
    current: pathOf(server.id) === pathname,
  }));
  const actions = (
    <span className="flex flex-wrap items-start gap-2">
      <ActionButton action={newJoinToken} row={server} />
      {server.connection === 'tls' && <ActionButton action={revokeServer} row={server} />}
      <ActionButton action={restartDaemon} row={server} />
      <ButtonLink look="primary" to={webPaths.editServer(server.id)}>
        {editServer.label}
      </ButtonLink>
    </span>
  );
  return (
    <Page title={server.hostname} purpose={<Place {...server} />} action={actions}>
      <Notice>{serversView.notice?.(server)}</Notice>
      <TabLinks label="Server" tabs={tabs} />
      {children}
    </Page>
  );
}

export function ServerOverview(): ReactNode {
  return (
    <ServerFrame>
      <MachineCards view={serversView} server={useServer()} />
    </ServerFrame>
  );
}

function OnServer<Row extends Identified>(
  list: TableProps<Row> & { readonly operation: ListOperation<Row> },
): ReactNode {
  const view = { ...list.view, empty: 'This server has none.' };
  return (
    <ServerFrame>
      <ListPage {...list} embedded view={view} within={{ serverId: useServer().id }} />
    </ServerFrame>
  );
}

export function ServerBolts(): ReactNode {
  return (
    <OnServer view={boltsView} operation={boltsApi.list} linkTo={({ id }) => webPaths.bolt(id)} />
  );
}

export function ServerDatabases(): ReactNode {
  return (
    <OnServer
      view={databasesView}
      operation={databasesApi.list}
      linkTo={({ boltId, id }) => webPaths.database(boltId, id)}
    />
  );
}

export function ServerCrons(): ReactNode {
  return <OnServer view={cronjobsView} operation={cronjobsApi.list} />;
}

export function ServerLogs(): ReactNode {
  const { id } = useServer();
  return (
    <ServerFrame>
      <LogViewer source={useMemo(() => daemonLogs(id), [id])} />
    </ServerFrame>
  );
}

export function EditServer(): ReactNode {
  const server = useServer();
  return (
    <ActionPage
      action={editServer}
      row={server}
      purpose={`The name, place and flags of ${server.hostname}.`}
      back={webPaths.server(server.id)}
    />
  );
}

export function Rebuild(): ReactNode {
  const navigate = useNavigate();
  const showReport = (job: unknown): void => void (job && navigate(webPaths.job((job as Job).id)));
  return (
    <Page title={rebuildsView.title} purpose={rebuildsView.purpose}>
      <FormPanel>
        <ActionForm action={rebuildConfig} onDone={showReport} />
      </FormPanel>
      <ListPage
        embedded
        view={rebuildsView}
        operation={jobsApi.list}
        within={{ kind: REBUILD_JOB }}
        linkTo={({ id }) => webPaths.job(id)}
      />
    </Page>
  );
}
