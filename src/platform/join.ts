import { generateKeyPairSync } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { edgeAddresses } from '../agent/addresses.ts';
import { keepEnrolment, type KeptEnrolment, readEnrolment } from '../agent/enrolment.ts';
import { layoutOf } from '../agent/layout.ts';
import { listeningAddress } from '../agent/remote-api.ts';
import type { AgentSettings } from '../agent/settings.ts';
import { serversApi } from '../core/api/servers.ts';
import { decodeText } from '../core/rules/text.ts';
import { sha256 } from '../system/hash.ts';
import { checkPort } from '../system/sockets.ts';
import { UsageError } from '../terminal/errors.ts';
import type { Io } from '../terminal/io.ts';
import { type Given, textOf } from '../terminal/joined.ts';
import { guestClient } from '../terminal/session.ts';
import { serverUrl } from '../terminal/transport.ts';
import { agentSettingsOf } from './parts.ts';
import type { Settings } from './settings.ts';

interface JoinOrder {
  readonly token: string;
  readonly url: string;
}

function isLoopback(host: string): boolean {
  return /^(127\.|\[?::1\]?$|(.+\.)?localhost$)/.test(host);
}

/** `--join -` reads the token from stdin, which keeps it out of the list of processes. */
export async function joinOrderOf(given: Given, io: Io): Promise<JoinOrder> {
  const typed = textOf(given, 'join');
  const url = textOf(given, 'url');

  if (typed === undefined || url === undefined)
    throw new UsageError(
      '--join and --url go together: the token, and the address of the panel that made it.',
    );
  const token = typed === '-' ? decodeText(await buffer(io.stdin)) : typed;
  return { token: token.trim(), url: serverUrl(url) };
}

function addressFor({ agentAddress, publicIp, host }: Settings, url: string): string {
  const own = edgeAddresses(host);
  const address = agentAddress ?? publicIp ?? own.ip ?? own.ipv6;
  if (address && (!isLoopback(address) || isLoopback(new URL(url).hostname))) return address;
  throw new UsageError(
    `The panel could not reach this machine at ${address ?? host}. Give --host 0.0.0.0, or name the address with --agent-address.`,
  );
}

/** The first machine has never joined, and is known by the spec that it holds. */
async function heldServerId(settings: AgentSettings): Promise<number | undefined> {
  const files = await readdir(layoutOf(settings).machineSpecs).catch(() => []);
  return files.map((file) => parseInt(file)).find(Boolean);
}

export function hasJoinedWith(
  former: KeptEnrolment | undefined,
  { token }: Pick<JoinOrder, 'token'>,
): boolean {
  return former?.tokenHash === sha256(token);
}

/** Enrols this data folder as the token's server, and gives what to tell. The private key never leaves it. */
export async function joinPanel(loaded: Settings, { token, url }: JoinOrder): Promise<string> {
  const settings = agentSettingsOf(loaded);
  const former = await readEnrolment(settings);
  if (hasJoinedWith(former, { token })) return 'This machine has joined with that token already.';
  const address = addressFor(loaded, url);
  // Before the token is spent.
  const port = await checkPort(
    listeningAddress(loaded.host, address),
    loaded.agentPort,
    '--agent-port',
  );
  const { publicKey, privateKey: key } = generateKeyPairSync('ec', {
    namedCurve: 'P-256',
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
  });
  const { hostname, ...granted } = await guestClient(url).call(serversApi.join, {
    token,
    publicKey,
    address,
    port,
    formerServerId: former?.serverId ?? (await heldServerId(settings)),
    formerAuthority: former?.authority,
  });
  await keepEnrolment(settings, { ...granted, key, address, port, tokenHash: sha256(token) });
  return `This machine has joined as ${hostname}. The panel calls it at ${address}, port ${port}.`;
}
