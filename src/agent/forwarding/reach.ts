import { X509Certificate } from 'node:crypto';
import type { OtherEdge } from '../../host/relocation.ts';
import { presentedFingerprint } from '../edge/handshake.ts';
import { EDGE_NAME } from './rules.ts';

/** Makes the handshake that our edge would make. */
export function whyNotReachable({ address, port, certificate }: OtherEdge): Promise<string | null> {
  const expected = new X509Certificate(certificate).fingerprint256;
  return presentedFingerprint({ host: address, httpsPort: port }, EDGE_NAME).then(
    (presented) => (presented === expected ? null : 'Another machine answers there.'),
    (error: NodeJS.ErrnoException) =>
      error.name === 'AbortError' ? 'It does not answer.' : `The connection fails (${error.code}).`,
  );
}
