import { flag } from './inputs.ts';

export const BACKUP_KINDS = [
  'nightly',
  'manual',
  'before_restore',
  'before_copy',
  'before_import',
  'before_deletion',
  'recovered',
] as const;
export type BackupKind = (typeof BACKUP_KINDS)[number];

export const skipBackup = flag
  .default(false)
  .describe('Take no backup first. For when that one fails');
