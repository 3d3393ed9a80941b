import { createPrivateKey, X509Certificate, type KeyObject } from 'node:crypto';
import { invalid, type ApiError } from '../../core/api/errors.ts';
import { formatDate } from '../../core/rules/dates.ts';

/** HAProxy takes a certificate at run time in one 16 kB buffer. */
const LARGEST_BUNDLE = 15_000;
const BLOCK = /-----BEGIN ([A-Z0-9 ]+)-----([^]*?)-----END \1-----/g;

export interface PemInput {
  readonly certificate: string;
  readonly privateKey: string;
  readonly chain?: string;
}

export interface Bundle {
  /** The chain in order, and then the key. */
  readonly pem: string;
  readonly names: string[];
  readonly fingerprint: string;
  readonly issuer: string;
  readonly notBefore: number;
  readonly notAfter: number;
}

function fault(field: keyof PemInput, message: string): ApiError {
  return invalid({ [field]: message });
}

/** Each block written out afresh, so that line ends, indenting and text around it do not matter. */
function blocksOf(
  text: string,
  field: keyof PemInput,
): { label: string; body: string; pem: string }[] {
  const unescaped = text.replace(/\\[rn]/g, '\n');
  const blocks = [...unescaped.matchAll(BLOCK)].map(([, label = '', body = '']) => {
    const lines = body.replace(/\s/g, '').match(/.{1,64}/g) ?? [];
    return {
      label,
      body,
      pem: `-----BEGIN ${label}-----\n${lines.join('\n')}\n-----END ${label}-----\n`,
    };
  });
  if (blocks.length < unescaped.split('-----BEGIN ').length - 1) {
    throw fault(field, 'It is cut off: a BEGIN line has no END line.');
  }
  if (blocks.length > 0) return blocks;
  throw fault(
    field,
    'This is not PEM text, which starts with -----BEGIN. Convert a DER or PFX file with openssl first.',
  );
}

function readCertificates(text: string, field: keyof PemInput): X509Certificate[] {
  const blocks = blocksOf(text, field);
  const wanted = blocks.filter(({ label }) => label === 'CERTIFICATE');
  if (wanted.length === 0)
    throw fault(field, `It holds a ${blocks[0]?.label.toLowerCase()}, and no certificate.`);
  return wanted.map(({ pem }, index) => {
    try {
      return new X509Certificate(pem);
    } catch {
      throw fault(field, `Certificate ${index + 1} in it is damaged. Copy it again, whole.`);
    }
  });
}

function readKey(text: string): KeyObject {
  const blocks = blocksOf(text, 'privateKey');
  const block = blocks.find(({ label }) => label.endsWith('PRIVATE KEY'));
  if (!block)
    throw fault('privateKey', `It holds a ${blocks[0]?.label.toLowerCase()}, and no private key.`);
  if (block.label.includes('ENCRYPTED') || block.body.includes('Proc-Type')) {
    throw fault(
      'privateKey',
      'The private key has a passphrase. Remove it with `openssl pkey` first.',
    );
  }
  try {
    return createPrivateKey(block.pem);
  } catch {
    throw fault('privateKey', 'The private key is damaged. Copy it again, whole.');
  }
}

function checkStrength({
  asymmetricKeyType: type,
  asymmetricKeyDetails: details,
}: KeyObject): void {
  const isRsa = type === 'rsa' && (details?.modulusLength ?? 0) >= 2048;
  if (isRsa || ['prime256v1', 'secp384r1'].includes(details?.namedCurve ?? '')) return;
  throw fault(
    'privateKey',
    'Browsers need an RSA key of at least 2048 bits, or an ECDSA key on P-256 or P-384.',
  );
}

/** From the leaf upwards. Whatever is not part of that chain is left out. */
function chainFrom(last: X509Certificate, pool: readonly X509Certificate[]): X509Certificate[] {
  const rest = pool.filter(({ fingerprint256 }) => fingerprint256 !== last.fingerprint256);
  const issuer = rest.find(
    (candidate) => last.checkIssued(candidate) && last.verify(candidate.publicKey),
  );
  return [last, ...(issuer ? chainFrom(issuer, rest) : [])];
}

function issuerName({ issuer = '' }: X509Certificate): string {
  return (
    (/^O=(.*)$/m.exec(issuer) ?? /^CN=(.*)$/m.exec(issuer))?.[1]?.replaceAll('\\', '') ?? 'Unknown'
  );
}

/** Refuses, with the cause on its field, what the edge or a browser would not take. */
export function readBundle(input: PemInput, now: number): Bundle {
  const pool = [
    ...readCertificates(input.certificate, 'certificate'),
    ...(input.chain ? readCertificates(input.chain, 'chain') : []),
  ];
  const key = readKey(input.privateKey);
  const expiry = ({ validTo }: X509Certificate): number => Date.parse(validTo);
  const [leaf] = pool
    .filter((candidate) => candidate.checkPrivateKey(key))
    .sort((a, b) => expiry(b) - expiry(a));
  if (!leaf) throw fault('privateKey', 'The private key does not belong to the certificate.');
  checkStrength(key);
  const [notBefore, notAfter] = [Date.parse(leaf.validFrom), expiry(leaf)];
  if (notAfter <= now)
    throw fault('certificate', `The certificate expired on ${formatDate(notAfter)}.`);
  const pem =
    chainFrom(leaf, pool).join('') + key.export({ type: 'pkcs8', format: 'pem' }).toString();
  if (pem.length > LARGEST_BUNDLE)
    throw fault(
      'certificate',
      'The certificate, its chain and its key are larger than 15 kB together.',
    );
  const names = [...(leaf.subjectAltName ?? '').matchAll(/(?:^|, )DNS:([\w*.-]+)(?=, |$)/g)].map(
    ([, name = '']) => name.toLowerCase(),
  );
  return {
    pem,
    names,
    notBefore,
    notAfter,
    fingerprint: leaf.fingerprint256,
    issuer: issuerName(leaf),
  };
}
