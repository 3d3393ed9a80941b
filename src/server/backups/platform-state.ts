import { readPlatformValue, setPlatformValue } from '../db/platform-values.ts';
import type { Db } from '../db/schema.ts';
import type { Services } from '../services.ts';

const NAME = 'platform-backup';

interface PlatformBackupState {
  /** When the last one that worked was taken. */
  readonly at?: string;
  /** Why the one after that failed. */
  readonly problem?: string;
  /** The last night that has had its backup. */
  readonly night?: string;
}

export async function platformBackupState(db: Db): Promise<PlatformBackupState> {
  return JSON.parse((await readPlatformValue(db, NAME)) ?? '{}') as PlatformBackupState;
}

export function recordPlatformBackup(db: Db, state: PlatformBackupState): Promise<void> {
  return setPlatformValue(db, NAME, JSON.stringify(state));
}

const KEY = 'recovery-key';

/** Kept sealed among the records, so that any replica can take the backup. */
export async function sharedRecoveryKey({ db, secrets }: Services): Promise<string | undefined> {
  const sealed = await readPlatformValue(db, KEY);
  return sealed && secrets.open(sealed);
}

export function shareRecoveryKey({ db, secrets }: Services, key: string): Promise<void> {
  return setPlatformValue(db, KEY, secrets.seal(key));
}
