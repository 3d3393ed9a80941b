import { request as httpRequest, type ClientRequest, type RequestOptions } from 'node:http';
import { Agent as Pool, request as httpsRequest } from 'node:https';
import { X509Certificate } from 'node:crypto';
import { createSecureContext, type PeerCertificate } from 'node:tls';
import { SECOND } from '../../core/rules/dates.ts';
import { AgentAwayError } from '../../host/operations.ts';
import { errorCode } from '../../system/files.ts';
import type { Services } from '../services.ts';
import { panelCredentials, type PanelCredentials } from './credentials.ts';
import { AGENT_SILENT, LOCAL_SERVER } from './local.ts';
import { findServer } from './queries.ts';

export const NOT_JOINED = 'No agent has joined as this server, so it can host nothing.';
const JOIN_AGAIN = 'It must join again with a new token.';
export const REVOKED = `Its certificate has been revoked. ${JOIN_AGAIN}`;
const EXPIRED = `Its certificate has expired. ${JOIN_AGAIN}`;
const STRANGER = `Its agent's certificate is refused: it is not the one that this server joined with. ${JOIN_AGAIN}`;
const CLOCKS =
  "TLS with its agent failed. Check both machines' clocks, and that the agent has joined this panel.";

const CONNECT_TIMEOUT = 4 * SECOND;

/**
 * Asked every second, and harmless to lose. The others each get a new connection, which finds out
 * within seconds that a machine is cut off, where a kept one would wait for minutes.
 */
const POLLS = new Set(['status', 'health', 'pullEvents', 'pullMail']);

const pools = new WeakMap<PanelCredentials, Map<string, Pool>>();

/** One for each key, since a connection is checked only when it is made. */
function poolFor(credentials: PanelCredentials, key: string, kept: boolean): Pool {
  const known = pools.get(credentials) ?? new Map<string, Pool>();
  pools.set(credentials, known);
  const pool =
    known.get(`${kept} ${key}`) ??
    new Pool({
      secureContext: createSecureContext({ ...credentials, minVersion: 'TLSv1.3' }),
      keepAlive: kept,
      // Below the agent's own five seconds, so that it never closes one that we are about to use.
      ...(kept && { timeout: 3 * SECOND }),
      // A resumed session would skip the check of the key.
      maxCachedSessions: 0,
      checkServerIdentity: (_host, certificate) =>
        keyOf(certificate) === key ? undefined : new AgentAwayError(STRANGER),
    });
  known.set(`${kept} ${key}`, pool);
  return pool;
}

function keyOf({ raw }: PeerCertificate): string {
  return new X509Certificate(raw).publicKey.export({ type: 'spki', format: 'pem' }).toString();
}

function watchConnection(outgoing: ClientRequest): ClientRequest {
  return outgoing.once('socket', (socket) => {
    if (outgoing.reusedSocket) return;
    const timer = setTimeout(() => outgoing.destroy(new Error('No connection.')), CONNECT_TIMEOUT);
    outgoing.once('close', () => clearTimeout(timer));
    socket.once('secureConnect', () => {
      clearTimeout(timer);
      // A long operation may be silent for hours, and this tells that from a lost machine.
      socket.setKeepAlive(true, 10 * SECOND);
    });
  });
}

/** Starts a request to a server's agent. Its record is read each time, so a revocation holds at once. */
export async function openRequest(
  services: Services,
  serverId: number,
  name: string,
  given: RequestOptions,
): Promise<ClientRequest> {
  const options = { ...given, method: 'POST', path: `/${name}` };
  const server = await findServer(services.db, serverId);
  if (server?.revoked_at) throw new AgentAwayError(REVOKED);
  if (!server?.agent_key) {
    if (serverId !== LOCAL_SERVER) throw new AgentAwayError(NOT_JOINED);
    return httpRequest({ ...options, socketPath: services.settings.agentSocket, agent: false });
  }
  // Or each change would wait for the time-out. The question for its status finds its return.
  if (server.status === 'offline' && name !== 'status')
    throw new AgentAwayError(server.remedy ?? AGENT_SILENT);
  const agent = poolFor(await panelCredentials(services), server.agent_key, POLLS.has(name));
  return watchConnection(
    httpsRequest({ ...options, host: server.agent_address, port: server.agent_port, agent }),
  );
}

/** Why a request got no answer. */
export function awayError(error: Error): AgentAwayError {
  if (error instanceof AgentAwayError) return error;
  const code = errorCode(error) ?? '';
  if (code === 'CERT_HAS_EXPIRED') return new AgentAwayError(EXPIRED);
  if (/^CERT_NOT_YET|^ERR_SSL/.test(code)) return new AgentAwayError(CLOCKS);
  return new AgentAwayError(/CERT|SIGNATURE/.test(code) ? STRANGER : AGENT_SILENT);
}
