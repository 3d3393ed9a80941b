import type { Cronjob, CronRun } from '../../core/api/cronjobs.ts';
import type { Deployment } from '../../core/api/deployments.ts';
import type { Flag, Json, Row, Sealed, Time } from './columns.ts';

export interface SiteToolTables {
  cronjobs: Row & {
    site_id: number;
    command: string;
    schedule: string;
    comment: string;
    notifications: Cronjob['notifications'];
    active: Flag;
    /** When a failure was last mailed. */
    mailed_at: Time | null;
  };
  cron_runs: Row & {
    cronjob_id: number;
    run_key: string;
    status: CronRun['status'];
    manual: Flag;
    output: string;
    exit_code: number | null;
    reason: string | null;
    ended_at: Time | null;
  };
  site_variables: Row & { site_id: number; name: string; value: Sealed };
  ssh_grants: Row & {
    site_id: number;
    key_id: number;
    expires_at: Time | null;
    reason: string | null;
  };
  repositories: Row & {
    site_id: number;
    url: string;
    branch: string;
    autopull: Flag;
    /** The `DeployPlan`. */
    plan: Json;
    /** The lines of known_hosts that first contacts gave. */
    host_keys: Json;
    /** It has been read at this URL. */
    is_verified: Flag;
    hook_token: Sealed;
    hook_hash: string;
    hook_secret: Sealed;
    /** A signed push has come, so unsigned ones are refused. */
    hook_signed: Flag;
  };
  deployments: Row & {
    site_id: number;
    job_id: number | null;
    source: Deployment['source'];
    plan: Json;
    /** For a rollback, the earlier deployment whose files it brings back. */
    release_id: number | null;
    branch: string | null;
    commit_hash: string | null;
    message: string | null;
    /** When it began to change what visitors get. */
    applied_at: Time | null;
    is_complete: Flag;
  };
}
