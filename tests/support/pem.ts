import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unique } from './people.ts';

const P256 = ['ec', '-pkeyopt', 'ec_paramgen_curve:P-256'];

/** A certificate and its key, made by openssl in `folder`. Without `names` it is an authority. */
export function makeCertificate(folder, { names, issuer, key = P256, days = 90 } = {}) {
  const name = unique('pem');
  const [path, keyPath] = [join(folder, `${name}.crt`), join(folder, `${name}.key`)];
  const alternatives = names?.map((each) => (/^[\d.]+$/.test(each) ? `IP:${each}` : `DNS:${each}`));
  execFileSync(
    'openssl',
    [
      ...[
        'req',
        '-x509',
        '-newkey',
        ...key,
        '-nodes',
        '-days',
        `${days}`,
        '-subj',
        `/CN=${name}`,
        '-out',
        path,
        '-keyout',
        keyPath,
      ],
      ...(names
        ? ['-addext', `subjectAltName=${alternatives}`, '-addext', 'basicConstraints=CA:FALSE']
        : []),
      ...(issuer ? ['-CA', issuer.path, '-CAkey', issuer.keyPath] : []),
    ],
    { stdio: 'pipe' },
  );
  return {
    path,
    keyPath,
    certificate: readFileSync(path, 'utf8'),
    privateKey: readFileSync(keyPath, 'utf8'),
  };
}
