import { randomBytes, X509Certificate } from 'node:crypto';
import { join } from 'node:path';
import { PRIVATE_FILE, readIfExists, writeWhole } from '../../system/files.ts';
import { run } from '../../system/launch.ts';
import type { Machine } from '../machine.ts';
import { EDGE_NAME } from './rules.ts';

/** The key and certificate by which other edges know ours. They are made on first use. */
export async function edgeBundle({ layout, programs }: Machine): Promise<string> {
  const path = join(layout.state, 'edge.pem');
  const kept = await readIfExists(path);
  if (kept) return kept;
  const bundle = await run({
    program: programs.openssl,
    args: [
      ...['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes'],
      ...['-keyout', '-', '-days', '36500', '-subj', `/CN=${randomBytes(8).toString('hex')}`],
      // Without the machine's own config, which would make it an authority.
      ...['-config', '/dev/null', '-addext', `subjectAltName=DNS:${EDGE_NAME}`],
    ],
  });
  await writeWhole(path, bundle, PRIVATE_FILE);
  return bundle;
}

export async function edgeCertificate(machine: Machine): Promise<string> {
  return new X509Certificate(await edgeBundle(machine)).toString();
}
