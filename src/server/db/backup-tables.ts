import type { BackupKind } from '../../core/api/backups.ts';
import type { Json, Row, Time } from './columns.ts';

export interface BackupTables {
  /** Its site is no foreign key, since a backup outlives it. */
  backups: Row & {
    site_id: number;
    bolt_id: number;
    /** The one in whose place for backups it lies, wherever its Bolt is now. */
    server_id: number;
    kind: BackupKind;
    site_title: string;
    /** The site's `Origin`: what a restore into another site must rewrite. */
    origin: Json;
    /** A `BackedUpDatabase` for each dump. */
    databases: Json;
    /** Null if it failed. */
    snapshot: string | null;
    /** In KiB. */
    file_size: number | null;
    dump_size: number | null;
    note: string | null;
    /** Why it failed, or what it lacks. */
    problem: string | null;
    job_id: number | null;
    expires_at: Time;
  };
  /** What was copied, and how it went, is in its job. */
  site_copies: Row & {
    job_id: number;
    source_id: number;
    target_id: number;
    source_title: string;
    target_title: string;
    started_by: string;
    undo_job_id: number | null;
  };
}
