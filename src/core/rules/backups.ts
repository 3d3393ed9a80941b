import { DAY, HOUR, MINUTE } from './dates.ts';

export const FAILED_BACKUP = 'That backup failed, so it holds nothing.';

/** A night, and time for the queue. */
export const BACKUP_OVERDUE = 36 * HOUR;

/** Besides the nightly ones. An older one makes way for a newer. */
export const EXTRA_BACKUPS_KEPT = 30;

/** The last moment, up to now, at which nightly backups were due. Undefined while they are off. */
export function lastBackupTime(backupTime: string, now: number): string | undefined {
  if (backupTime === 'off') return undefined;
  const [hours = 0, minutes = 0] = backupTime.split(':').map(Number);
  const offset = hours * HOUR + minutes * MINUTE;
  return new Date(Math.floor((now - offset) / DAY) * DAY + offset).toISOString();
}

export function backupNotice({ backupProblem }: { backupProblem: string | null }): string | null {
  return backupProblem && `The last backup failed. ${backupProblem}`;
}
