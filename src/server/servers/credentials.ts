import 'reflect-metadata';
import * as x509 from '@peculiar/x509';
import { DAY } from '../../core/rules/dates.ts';
import {
  authorityOf,
  keyPem,
  leafExtensions,
  newKeys,
  signLeaf,
} from '../certificates/authority.ts';
import { Secrets } from '../secrets.ts';
import type { Services } from '../services.ts';

export const MACHINE_LIFETIME = 90 * DAY;
const PANEL_LIFETIME = 2 * DAY;

/** What this process shows to agents, and whom it trusts. */
export interface PanelCredentials {
  readonly ca: string;
  readonly cert: string;
  readonly key: string;
}

/** It serves only, so one machine cannot use it to give orders to another. */
export async function machineCertificate(
  services: Services,
  serverId: number,
  publicKey: string,
): Promise<{ certificate: string; expiresAt: string }> {
  const name = `server-${serverId}.invalid`;
  const signed = await signLeaf(services, await authorityOf(services, 'machines'), {
    name,
    publicKey: new x509.PublicKey(publicKey),
    lifetime: MACHINE_LIFETIME,
    extensions: leafExtensions('serverAuth', [name]),
  });
  return { certificate: `${signed.toString('pem')}\n`, expiresAt: signed.notAfter.toISOString() };
}

async function issuePanelCredentials(services: Services): Promise<PanelCredentials> {
  const [authority, keys] = [await authorityOf(services, 'machines'), await newKeys()];
  const name = 'panel.invalid';
  const signed = await signLeaf(services, authority, {
    name,
    publicKey: keys.publicKey,
    lifetime: PANEL_LIFETIME,
    extensions: leafExtensions('clientAuth', [name]),
  });
  return {
    ca: authority.certificate,
    cert: signed.toString('pem'),
    key: await keyPem(keys.privateKey),
  };
}

const issued = new WeakMap<Secrets, { credentials: PanelCredentials; renewAt: number }>();

/** Each replica makes its own, and keeps it in memory alone. */
export async function panelCredentials(services: Services): Promise<PanelCredentials> {
  const { secrets, clock } = services;
  const kept = issued.get(secrets);
  if (kept && kept.renewAt > clock.now()) return kept.credentials;
  const credentials = await issuePanelCredentials(services);
  issued.set(secrets, { credentials, renewAt: clock.now() + PANEL_LIFETIME / 2 });
  return credentials;
}
