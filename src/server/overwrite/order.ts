import type { CopyPart } from '../../core/api/copies.ts';
import type { AgentInput } from '../../host/operations.ts';
import type { RowOf } from '../db/schema.ts';

/** The columns of a site that a copy may set. */
export const COPIED_COLUMNS = [
  'php_version',
  'php_memory_limit',
  'php_settings',
  'cache_mode',
  'cms',
] as const;

export type CopiedSettings = Partial<Pick<RowOf<'sites'>, (typeof COPIED_COLUMNS)[number]>>;

export type CopiedCronjob = Pick<
  RowOf<'cronjobs'>,
  'schedule' | 'command' | 'comment' | 'notifications'
>;

export interface DatabaseMove {
  /** MariaDB's name for the source. */
  readonly from: string;
  /** Absent until a new one has been made. */
  readonly toId?: number;
  readonly newName?: string;
}

/** The input of a job that overwrites a site, from another site or from a backup. */
export interface Overwrite {
  readonly key: string;
  readonly siteId: number;
  readonly from?: { readonly siteId?: number; readonly backupId?: number };
  /** The key of the site whose files they were. */
  readonly origin: string;
  readonly move?: AgentInput<'stageFiles'>['move'];
  readonly files: boolean;
  readonly path?: string;
  /** For an undo, since a copy leaves the home folder alone. */
  readonly keepsHome?: boolean;
  readonly databases: readonly DatabaseMove[];
  /** The database for a WordPress whose own is not among those: its id, or `moved` for the first of them. */
  readonly fallback?: number | 'moved';
  readonly settings?: CopiedSettings;
  readonly addCronjobs?: readonly CopiedCronjob[];
  readonly removeCronjobs?: readonly number[];
  readonly parts?: readonly CopyPart[];
  readonly skipBackup: boolean;

  // What the job has done so far.
  /** The databases that the site had let go, and now uses again. */
  readonly reconnected?: number[];
  readonly paths?: string[];
  readonly backupId?: number | null;
  readonly before?: { readonly settings: CopiedSettings; readonly addedCronjobs: number[] };
}

export function touchesContent({
  files,
  databases,
}: Pick<Overwrite, 'files' | 'databases'>): boolean {
  return files || databases.length > 0;
}
