import 'reflect-metadata';
import { randomBytes } from 'node:crypto';
import * as x509 from '@peculiar/x509';
import { DAY, HOUR } from '../../core/rules/dates.ts';
import { platformValue } from '../db/platform-values.ts';
import type { Services } from '../services.ts';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const AUTHORITY_LIFETIME = 20 * 365 * DAY;
export const LEAF_LIFETIME = 365 * DAY;

interface Authority {
  readonly certificate: string;
  readonly sealedKey: string;
}

function newKeys(): Promise<CryptoKeyPair> {
  return crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
}

async function keyPem(key: CryptoKey): Promise<string> {
  return x509.PemConverter.encode(await crypto.subtle.exportKey('pkcs8', key), 'PRIVATE KEY');
}

/** Starts an hour back, for clients whose clock is behind. */
function validity({ clock }: Services, lifetime: number): { notBefore: Date; notAfter: Date } {
  return { notBefore: new Date(clock.now() - HOUR), notAfter: new Date(clock.now() + lifetime) };
}

async function createAuthority(services: Services): Promise<string> {
  const keys = await newKeys();
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: `CN=Bolt Panel local CA ${randomBytes(4).toString('hex')}`,
    keys,
    signingAlgorithm: ALGORITHM,
    ...validity(services, AUTHORITY_LIFETIME),
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  const sealedKey = services.secrets.seal(await keyPem(keys.privateKey));
  return JSON.stringify({ certificate: `${certificate.toString('pem')}\n`, sealedKey });
}

/** One authority for the whole installation, so that trusting it once covers every machine. */
export async function localAuthority(services: Services): Promise<Authority> {
  const kept = await platformValue(services.db, 'local-ca', () => createAuthority(services));
  return JSON.parse(kept) as Authority;
}

function serverExtensions(names: readonly string[]): x509.Extension[] {
  return [
    new x509.BasicConstraintsExtension(false, undefined, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
    new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
    new x509.SubjectAlternativeNameExtension(
      names.map((value) => ({ type: 'dns' as const, value })),
    ),
  ];
}

/** A common name holds at most 64 characters. Clients read the alternative names. */
function subjectFor(hostname = ''): x509.JsonName {
  return [{ CN: [hostname.slice(0, 64)] }];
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
    extensions: serverExtensions(names),
  });
  return withKey(certificate, keys);
}

/** Gives the certificate and then its private key, as one PEM text. */
export async function issueLocalCertificate(services: Services, hostname: string): Promise<string> {
  const authority = await localAuthority(services);
  const issuer = new x509.X509Certificate(authority.certificate);
  const issuerKey = x509.PemConverter.decodeFirst(services.secrets.open(authority.sealedKey));
  const keys = await newKeys();
  const certificate = await x509.X509CertificateGenerator.create({
    subject: subjectFor(hostname),
    issuer: issuer.subjectName,
    publicKey: keys.publicKey,
    signingKey: await crypto.subtle.importKey('pkcs8', issuerKey, ALGORITHM, false, ['sign']),
    signingAlgorithm: ALGORITHM,
    ...validity(services, LEAF_LIFETIME),
    extensions: [
      ...serverExtensions([hostname]),
      await x509.AuthorityKeyIdentifierExtension.create(issuer.publicKey),
    ],
  });
  return withKey(certificate, keys);
}
