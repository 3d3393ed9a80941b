import type { BackupKind } from '../../core/api/backups.ts';
import type { Json, Row, Time } from './columns.ts';

export interface BackupTables {
  /** With no foreign keys, since a backup outlives its site and its Bolt. */
  backups: Row & {
    site_id: number;
    bolt_id: number;
    customer_id: number;
    server_id: number;
    /** What its repository's name and password are derived from. */
    repository: string;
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
