import { randomBytes } from 'node:crypto';
import 'reflect-metadata';
import * as x509 from '@peculiar/x509';
import { DAY, HOUR } from '../../core/rules/dates.ts';
import { platformValue } from '../db/platform-values.ts';
import type { Services } from '../services.ts';

export const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const AUTHORITY_LIFETIME = 20 * 365 * DAY;

export interface Authority {
  readonly certificate: string;
  readonly sealedKey: string;
}

interface Leaf {
  readonly name: string;
  readonly publicKey: CryptoKey | x509.PublicKey;
  readonly lifetime: number;
  readonly extensions: readonly x509.Extension[];
}

export function newKeys(): Promise<CryptoKeyPair> {
  return crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
}

export async function keyPem(key: CryptoKey): Promise<string> {
  return x509.PemConverter.encode(await crypto.subtle.exportKey('pkcs8', key), 'PRIVATE KEY');
}

/** Starts an hour back, for clients whose clock is behind. */
export function validity(
  { clock }: Services,
  lifetime: number,
): { notBefore: Date; notAfter: Date } {
  return { notBefore: new Date(clock.now() - HOUR), notAfter: new Date(clock.now() + lifetime) };
}

async function createAuthority(services: Services, title: string): Promise<string> {
  const keys = await newKeys();
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: `CN=Bolt Panel ${title} CA ${randomBytes(4).toString('hex')}`,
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

/** Made on first use. Browsers may be told to trust `local`, so agents have one of their own. */
export async function authorityOf(
  services: Services,
  title: 'local' | 'machines',
): Promise<Authority> {
  const kept = await platformValue(services.db, `${title}-ca`, () =>
    createAuthority(services, title),
  );
  return JSON.parse(kept) as Authority;
}

export function leafExtensions(
  use: 'serverAuth' | 'clientAuth',
  names: readonly string[],
): x509.Extension[] {
  return [
    new x509.BasicConstraintsExtension(false, undefined, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
    new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage[use]]),
    new x509.SubjectAlternativeNameExtension(
      names.map((value) => ({ type: 'dns' as const, value })),
    ),
  ];
}

/** A common name holds at most 64 characters. Clients read the alternative names. */
export function subjectFor(hostname = ''): x509.JsonName {
  return [{ CN: [hostname.slice(0, 64)] }];
}

export async function signLeaf(
  services: Services,
  authority: Authority,
  { name, publicKey, lifetime, extensions }: Leaf,
): Promise<x509.X509Certificate> {
  const issuer = new x509.X509Certificate(authority.certificate);
  const issuerKey = x509.PemConverter.decodeFirst(services.secrets.open(authority.sealedKey));
  return x509.X509CertificateGenerator.create({
    subject: subjectFor(name),
    issuer: issuer.subjectName,
    publicKey,
    signingKey: await crypto.subtle.importKey('pkcs8', issuerKey, ALGORITHM, false, ['sign']),
    signingAlgorithm: ALGORITHM,
    ...validity(services, lifetime),
    extensions: [
      ...extensions,
      await x509.AuthorityKeyIdentifierExtension.create(issuer.publicKey),
    ],
  });
}
