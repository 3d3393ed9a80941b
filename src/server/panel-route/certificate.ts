import { generateKeyPairSync } from 'node:crypto';
import { MINUTE, SECOND } from '../../core/rules/dates.ts';
import { messageOf } from '../../core/rules/text.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { AgentAwayError } from '../../host/operations.ts';
import type { Cause } from '../alerts/causes.ts';
import { backoff } from '../certificates/failures.ts';
import { AuthorityAwayError } from '../certificates/issuers.ts';
import { type Bundle, readBundle } from '../certificates/pem.ts';
import { makeLive } from '../desired/changes.ts';
import { addressesOf, pointsHere } from '../domains/dns.ts';
import { getServer, type ServerRecord } from '../servers/queries.ts';
import { type Services, timestamp } from '../services.ts';
import { PANEL_MACHINE, type PanelRoute, readPanelRoute, savePanelRoute } from './state.ts';

const DNS_PAUSE = 15 * SECOND;
const LONGEST_ORDER = 5 * MINUTE;

/** We look first, because a failed validation counts against the authority's limits. */
async function dnsObstacle(
  services: Services,
  domain: string,
  server: ServerRecord,
): Promise<string | undefined> {
  // Behind the operator's proxies the name leads to them, and they pass the challenge on.
  if (services.settings.proxies.length > 0 || (await pointsHere(services, domain, server)))
    return undefined;
  const found = await addressesOf(services, domain);
  const ours = [server.ip, server.ipv6].filter(Boolean).join(' and ');
  return `It points to ${found.join(', ') || 'nothing'}, and this machine is ${ours}. Correct its DNS records, or the setting publicIp.`;
}

async function serveAtEdge(services: Services, route: PanelRoute): Promise<void> {
  await savePanelRoute(services, route, { changesEdge: true });
  await makeLive(services, PANEL_MACHINE);
}

async function order(services: Services, route: PanelRoute, signal: AbortSignal): Promise<Bundle> {
  const { Authority } = await import('../certificates/acme.ts');
  const authority = await Authority.open(services, 'LETS_ENCRYPT', signal);
  const placed = await authority.place([route.domain]);
  const challenges = placed.proofs.flatMap(({ http }) =>
    http ? { token: http.token, answer: http.answer } : [],
  );
  await serveAtEdge(services, { ...route, challenges });
  await authority.validate(placed);
  const { privateKey: key } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const privateKey = key.export({ type: 'pkcs8', format: 'pem' }).toString();
  return readBundle(
    { certificate: await authority.issue(placed, privateKey), privateKey },
    services.clock.now(),
  );
}

async function renew(services: Services, route: PanelRoute, stop: AbortSignal): Promise<void> {
  let outcome: Partial<PanelRoute>;
  try {
    const { pem, notBefore, notAfter } = await order(
      services,
      route,
      AbortSignal.any([stop, AbortSignal.timeout(LONGEST_ORDER)]),
    );
    const dueAt = new Date(notBefore + ((notAfter - notBefore) * 2) / 3).toISOString();
    outcome = { certificate: pem, dueAt, failures: 0, problem: undefined };
    services.log.info(`The panel has a new certificate for ${route.domain}`);
  } catch (error) {
    // The order is not at fault, and the next round places another.
    if (stop.aborted || error instanceof AgentAwayError) return;
    const pause = Math.max(
      backoff(route.failures),
      error instanceof AuthorityAwayError ? error.pause : 0,
    );
    outcome = {
      dueAt: timestamp(services, pause),
      failures: route.failures + 1,
      problem: messageOf(error),
    };
    services.log.error(`The panel got no certificate for ${route.domain}`, messageOf(error));
  }
  await savePanelRoute(services, { ...route, ...outcome, challenges: [] }, { changesEdge: true });
}

/** Orders the panel's certificate, and again when a third of its life is left. */
export async function attendPanelCertificate(
  services: Services,
  signal: AbortSignal,
): Promise<void> {
  const route = await readPanelRoute(services);
  if (!route || route.dueAt > timestamp(services)) return;
  const server = await getServer(services.db, PANEL_MACHINE.id);
  if (server.status !== 'online') return;
  const problem = await dnsObstacle(services, route.domain, server);
  if (!problem) return renew(services, route, signal);
  if (problem !== route.problem)
    services.log.info(`The panel's certificate waits for ${route.domain}. ${problem}`);
  await savePanelRoute(services, { ...route, problem, dueAt: timestamp(services, DNS_PAUSE) });
}

/** For the alerts. */
export async function panelCertificateTroubles(services: Services): Promise<Cause[]> {
  const route = await readPanelRoute(services);
  if (!route?.problem) return [];
  const text = `The panel gets no certificate for ${route.domain}. ${route.problem}`;
  return [
    { subjectId: PANEL_MACHINE.id, mark: 'panel', text, path: webPaths.server(PANEL_MACHINE.id) },
  ];
}
