import { once } from 'node:events';
import { connect } from 'node:tls';
import { localAddress } from '../addresses.ts';
import type { AgentSettings } from '../settings.ts';

/** The fingerprint of the certificate that a visitor who asks for this name gets. */
export async function presentedFingerprint(
  { host, httpsPort }: Pick<AgentSettings, 'host' | 'httpsPort'>,
  servername: string,
): Promise<string> {
  // Trust is not the question here: a self-signed certificate can be the right one.
  const socket = connect({
    host: localAddress(host),
    port: httpsPort,
    servername,
    rejectUnauthorized: false,
  });
  try {
    await once(socket, 'secureConnect', { signal: AbortSignal.timeout(10_000) });
    return socket.getPeerCertificate().fingerprint256;
  } finally {
    socket.destroy();
  }
}
