import { DAY, formatDate } from '../../core/rules/dates.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import type { Cause } from '../alerts/causes.ts';
import { timestamp, type Services } from '../services.ts';
import { agentFor } from './agent-client.ts';
import { MACHINE_LIFETIME, machineCertificate } from './credentials.ts';
import { forEachServer } from './each.ts';
import type { ServerRecord } from './queries.ts';

/** With a third of its life gone, so that a machine may be off for two months. */
const RENEWED_WITH = (MACHINE_LIFETIME * 2) / 3;
const OVERDUE_WITH = 30 * DAY;

function serversWithUnder(services: Services, timeLeft: number): Promise<ServerRecord[]> {
  return services.db
    .selectFrom('servers')
    .selectAll()
    .where('certificate_expires_at', '<=', timestamp(services, timeLeft))
    .execute();
}

/** Its key stays. */
async function renew(services: Services, { id, agent_key }: ServerRecord): Promise<void> {
  if (!agent_key) return;
  const { certificate, expiresAt } = await machineCertificate(services, id, agent_key);
  await agentFor(services, { id }).call('renewCertificate', { certificate });
  await services.db
    .updateTable('servers')
    .set({ certificate_expires_at: expiresAt })
    .where('id', '=', id)
    .where('agent_key', '=', agent_key)
    .execute();
}

/** Apart from the reconciler, so that a renewal that fails holds up no pending change. */
export async function renewMachineCertificates(services: Services): Promise<void> {
  const due = await serversWithUnder(services, RENEWED_WITH);
  await forEachServer(
    due.filter(({ status }) => status !== 'offline'),
    (server) => renew(services, server),
  );
}

/** For the alerts. */
export async function overdueMachineCertificates(services: Services): Promise<Cause[]> {
  return (await serversWithUnder(services, OVERDUE_WITH)).map((server) => ({
    subjectId: server.id,
    mark: 'agent',
    text: `${server.hostname}: Its agent's certificate has not been renewed. After ${formatDate(server.certificate_expires_at ?? 0)} it must join again.`,
    path: webPaths.server(server.id),
  }));
}
