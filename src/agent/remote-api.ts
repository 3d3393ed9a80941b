import { X509Certificate, createPrivateKey } from 'node:crypto';
import { once } from 'node:events';
import type { RequestListener } from 'node:http';
import { createServer, type Server } from 'node:https';
import { networkInterfaces } from 'node:os';
import type { SecureContextOptions } from 'node:tls';
import { SECOND } from '../core/rules/dates.ts';
import { closeServer, portError } from '../system/sockets.ts';
import { API_OPTIONS } from './api-server.ts';
import { keepEnrolment, type KeptEnrolment, readEnrolment } from './enrolment.ts';
import type { AgentSettings } from './settings.ts';

function contextOf({ key, certificate, authority }: KeptEnrolment): SecureContextOptions {
  return { key, cert: certificate, ca: authority, minVersion: 'TLSv1.3' };
}

/** A private address stays private: if it is one of our own, we listen on it alone. */
export function listeningAddress(host: string, address: string): string {
  const own = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  return own.some((each) => each.address === address) ? address : host;
}

/** The agent's API for a panel afar. Only a client's certificate from that panel's authority gets in. */
export class RemoteApi {
  private constructor(
    private readonly settings: AgentSettings,
    private readonly server: Server,
    private readonly enrolment: KeptEnrolment,
  ) {}

  /** Gives nothing on a machine that has not joined. */
  static async start(
    settings: AgentSettings,
    listener: RequestListener,
  ): Promise<RemoteApi | undefined> {
    const enrolment = await readEnrolment(settings);
    if (!enrolment) return undefined;
    const server = createServer(
      {
        ...API_OPTIONS,
        ...contextOf(enrolment),
        requestCert: true,
        rejectUnauthorized: true,
        handshakeTimeout: 10 * SECOND,
      },
      listener,
    );
    // An operation whose caller was cut off must end, as it does when the caller hangs up.
    server.on('secureConnection', (socket) => socket.setKeepAlive(true, 10 * SECOND));
    const host = listeningAddress(settings.host, enrolment.address);
    await once(server.listen(enrolment.port, host), 'listening').catch((error: unknown) => {
      throw portError(error, host, enrolment.port, '--agent-port and a new --join');
    });
    return new RemoteApi(settings, server, enrolment);
  }

  async renew(certificate: string): Promise<void> {
    const renewed = { ...this.enrolment, certificate };
    if (!new X509Certificate(certificate).checkPrivateKey(createPrivateKey(renewed.key)))
      throw new Error("The certificate is not for this machine's key.");
    await keepEnrolment(this.settings, renewed);
    this.server.setSecureContext(contextOf(renewed));
  }

  stop(): Promise<void> {
    return closeServer(this.server);
  }
}
