import 'reflect-metadata';
import * as x509 from '@peculiar/x509';
import { DAY } from '../../core/rules/dates.ts';
import type { Services } from '../services.ts';
import {
  ALGORITHM,
  type Authority,
  authorityOf,
  keyPem,
  leafExtensions,
  newKeys,
  signLeaf,
  subjectFor,
  validity,
} from './authority.ts';

export const LEAF_LIFETIME = 365 * DAY;

/** One authority for the whole installation, so that trusting it once covers every machine. */
export function localAuthority(services: Services): Promise<Authority> {
  return authorityOf(services, 'local');
}

async function withKey(certificate: x509.X509Certificate, keys: CryptoKeyPair): Promise<string> {
  return `${certificate.toString('pem')}\n${await keyPem(keys.privateKey)}\n`;
}

export async function selfSignedCertificate(
  services: Services,
  names: readonly string[],
): Promise<string> {
  const keys = await newKeys();
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: subjectFor(names[0]),
    keys,
    signingAlgorithm: ALGORITHM,
    ...validity(services, LEAF_LIFETIME),
    extensions: leafExtensions('serverAuth', names),
  });
  return withKey(certificate, keys);
}

/** Gives the certificate and then its private key, as one PEM text. */
export async function issueLocalCertificate(services: Services, name: string): Promise<string> {
  const keys = await newKeys();
  const certificate = await signLeaf(services, await localAuthority(services), {
    name,
    publicKey: keys.publicKey,
    lifetime: LEAF_LIFETIME,
    extensions: leafExtensions('serverAuth', [name]),
  });
  return withKey(certificate, keys);
}
