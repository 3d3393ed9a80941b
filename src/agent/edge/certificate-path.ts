import { join } from 'node:path';
import { fingerprintOf } from '../processes/plan.ts';
import type { EdgePaths } from './config.ts';

/** Named by a digest, since a domain can be longer than a file's name may be. */
export function certificatePath(paths: EdgePaths, name: string): string {
  return join(paths.certificates, `${fingerprintOf(name).slice(0, 32)}.pem`);
}
