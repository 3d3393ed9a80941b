import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { BackupRepository } from '../../host/backups.ts';
import { sha256 } from '../../system/hash.ts';
import { UsageError } from '../../terminal/errors.ts';
import type { Settings } from '../settings.ts';

export function recoveryKeyPath({ data }: Pick<Settings, 'data'>): string {
  return join(data, 'recovery.key');
}

/** In groups, since it may be copied by hand. */
function written(digits: string): string {
  return digits.replace(/(.{4})(?!$)/g, '$1-');
}

export function newRecoveryKey(): string {
  return written(randomBytes(20).toString('hex'));
}

/** Letter case, spaces and dashes do not matter. */
export function parseRecoveryKey(typed: string): string {
  const digits = typed.toLowerCase().replace(/[\s\p{Pd}\ufeff]/gu, '');
  if (!/^[0-9a-f]{40}$/.test(digits))
    throw new UsageError(
      'That is not a recovery key. One has ten groups of four, of the digits and the letters a to f.',
    );
  return written(digits);
}

/** Named after its key, so that several platforms can share one place, and a new key starts afresh. */
export function platformRepository(key: string): BackupRepository {
  return {
    name: `platform-${sha256(key).slice(0, 12)}`,
    password: key,
  };
}
