import type { Updateable } from 'kysely';
import { messageOf } from '../../core/rules/text.ts';
import type { MachineStatus } from '../../host/operations.ts';
import type { Tables } from '../db/schema.ts';
import { pinPhpVersions } from '../php/settings.ts';
import { timestamp, type Services } from '../services.ts';
import { agentFor } from './agent-client.ts';
import { NOT_JOINED, REVOKED } from './connection.ts';
import { getServer, type ServerRecord } from './queries.ts';

type Facts = Updateable<Tables['servers']>;

function factsOf(status: MachineStatus): Facts {
  const ready = status.remedy === null;
  return {
    status: ready ? 'online' : 'waiting',
    remedy: status.remedy,
    agent_version: status.version,
    quiet_since: null,

    ip: status.ip,
    ipv6: status.ipv6,
    http_port: status.httpPort,
    https_port: status.httpsPort,
    ssh_port: status.sshPort,
    ...(ready && {
      was_ready: 1,
      ssh_host_key: status.sshHostKey,
      php_version: status.phpRuntimes[0]?.version ?? null,
      php_runtimes: JSON.stringify(status.phpRuntimes),
    }),
  };
}

function silence(services: Services, before: ServerRecord, remedy: string): Facts {
  if (remedy === NOT_JOINED) return { status: 'waiting', remedy };
  return { status: 'offline', remedy, quiet_since: before.quiet_since ?? timestamp(services) };
}

/** Asks a machine how it is and notes what has changed. `instance` is given if it can host. */
export async function checkServer(
  services: Services,
  serverId: number,
): Promise<{ server: ServerRecord; instance?: string }> {
  const { db } = services;
  const status = await agentFor(services, { id: serverId })
    .call('status', {})
    .catch((error: unknown) => messageOf(error));
  const before = await getServer(db, serverId);
  // An answer that was on its way when the certificate was revoked counts for nothing.
  const answer = before.revoked_at ? REVOKED : status;
  const facts = typeof answer === 'string' ? silence(services, before, answer) : factsOf(answer);
  if (Object.entries(facts).some(([name, value]) => before[name as keyof Facts] !== value)) {
    await pinPhpVersions(db);
    await db.updateTable('servers').set(facts).where('id', '=', serverId).execute();
    // Before and after: by the default that they ran on, or by the first that the machine has.
    await pinPhpVersions(db);
    services.dispatch.jobIsDue();
  }
  const server = { ...before, ...facts };
  const ready = typeof answer !== 'string' && answer.remedy === null;
  return { server, instance: ready ? answer.instance : undefined };
}

/** A machine that does not answer keeps its last facts, with their time. */
export async function refreshFacts(services: Services, id: number): Promise<void> {
  const report = await agentFor(services, { id })
    .call('health', {})
    .catch(() => undefined);
  if (!report) return;
  const values = { facts: JSON.stringify(report), facts_at: timestamp(services) };
  await services.db.updateTable('servers').set(values).where('id', '=', id).execute();
}
