import { readPlatformValue, setPlatformValue } from '../db/platform-values.ts';
import type { Db } from '../db/schema.ts';

const NAME = 'platform-backup';

interface PlatformBackupState {
  /** When the last one that worked was taken. */
  readonly at?: string;
  /** Why the one after that failed. */
  readonly problem?: string;
}

export async function platformBackupState(db: Db): Promise<PlatformBackupState> {
  return JSON.parse((await readPlatformValue(db, NAME)) ?? '{}') as PlatformBackupState;
}

export function recordPlatformBackup(db: Db, state: PlatformBackupState): Promise<void> {
  return setPlatformValue(db, NAME, JSON.stringify(state));
}
