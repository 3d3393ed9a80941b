import { hostname } from 'node:os';
import { type PanelSpec } from '../../host/specs.ts';
import { issueLocalCertificate } from '../certificates/local-authority.ts';
import { readPlatformValue, setPlatformValue } from '../db/platform-values.ts';
import { markStale } from '../desired/records.ts';
import { LOCAL_SERVER } from '../servers/local.ts';
import { type Services, timestamp } from '../services.ts';

const NAME = 'panel-route';

/** The panel's own name at the edge of the first machine. Any replica can work from this. */
export interface PanelRoute {
  readonly domain: string;
  /** The server that stands behind that edge, which alone may withdraw the route. */
  readonly owner: string;
  /** Until the first order is through, the local authority's. */
  readonly certificate: string;
  readonly challenges: PanelSpec['challenges'];
  readonly dueAt: string;
  readonly failures: number;
  readonly problem?: string;
}

export const PANEL_MACHINE = { kind: 'machine', id: LOCAL_SERVER } as const;

export async function readPanelRoute({ db, secrets }: Services): Promise<PanelRoute | undefined> {
  const sealed = await readPlatformValue(db, NAME);
  return sealed ? (JSON.parse(secrets.open(sealed)) as PanelRoute) : undefined;
}

/** With `changesEdge`, the machine's spec is sent again. */
export function savePanelRoute(
  { db, secrets }: Services,
  route: PanelRoute | undefined,
  { changesEdge = false } = {},
): Promise<void> {
  return db.transaction().execute(async (trx) => {
    await setPlatformValue(trx, NAME, route ? secrets.seal(JSON.stringify(route)) : '');
    if (changesEdge) await markStale(trx, PANEL_MACHINE);
  });
}

/** No other machine learns the key. */
export async function panelSpecOf(
  services: Services,
  serverId: number,
): Promise<PanelSpec | undefined> {
  const route = serverId === PANEL_MACHINE.id ? await readPanelRoute(services) : undefined;
  return (
    route && { domain: route.domain, certificate: route.certificate, challenges: route.challenges }
  );
}

/** Makes the route match the setting. A start also tries a failed order again. */
export async function declarePanelRoute(services: Services): Promise<void> {
  const { panelDomain: domain, agentSocket } = services.settings;
  const owner = `${hostname()} ${agentSocket}`;
  const known = await readPanelRoute(services);
  const now = timestamp(services);
  if (!domain) {
    if (known?.owner === owner) await savePanelRoute(services, undefined, { changesEdge: true });
  } else if (known?.domain === domain) {
    await savePanelRoute(services, { ...known, owner, dueAt: known.problem ? now : known.dueAt });
  } else {
    const certificate = await issueLocalCertificate(services, domain);
    const route = { domain, owner, certificate, challenges: [], dueAt: now, failures: 0 };
    await savePanelRoute(services, route, { changesEdge: true });
  }
}
