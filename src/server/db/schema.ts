import type { Generated, Kysely, Selectable } from 'kysely';
import type { Progress } from '../../core/api/jobs.ts';
import type { Mail } from '../../core/api/mail.ts';
import type { AccountTables } from './account-tables.ts';
import type { BackupTables } from './backup-tables.ts';
import type { BillingTables } from './billing-tables.ts';
import type { Flag, Json, Row, Sealed, Time } from './columns.ts';
import type { DomainTables } from './domain-tables.ts';
import type { FirewallTables } from './firewall-tables.ts';
import type { ForwardTables } from './forward-tables.ts';
import type { HostingTables } from './hosting-tables.ts';
import type { MailTables } from './mail-tables.ts';
import type { MalwareTables } from './malware-tables.ts';
import type { SecurityTables } from './security-tables.ts';
import type { SiteToolTables } from './site-tool-tables.ts';
import type { StaffTables } from './staff-tables.ts';
import type { VulnerabilityTables } from './vulnerability-tables.ts';

export interface Tables
  extends
    AccountTables,
    HostingTables,
    DomainTables,
    SiteToolTables,
    StaffTables,
    BillingTables,
    BackupTables,
    MailTables,
    FirewallTables,
    MalwareTables,
    SecurityTables,
    ForwardTables,
    VulnerabilityTables {
  platform_values: { name: string; value: string };
  mails: Row & {
    recipient: string;
    subject: string;
    subject_key: string;
    body: Sealed;
    status: Mail['status'];
    attempts: number;
    /** As `invoices 12`. The PDF is made when the mail is sent. */
    attachment: string | null;
    send_after: Time;
    error: string | null;
  };
  leases: { name: string; holder: string; expires_at: Time };
  jobs: Row & {
    kind: string;
    title: string;
    title_key: string;
    status: Progress;
    input: Json;
    steps: Json;
    locks: Json;
    cancelable: Flag;
    cancel_requested: Flag;
    /** It also runs on a server that has never been ready, where there is nothing to remove. */
    removes: Flag;
    crashes: number;
    /** How often it has been taken up. */
    runs: Generated<number>;
    request_id: string | null;
    error: string | null;
    server_id: number;
    /** Not foreign keys: the job that deletes a site or Bolt outlives it. */
    customer_id: number;
    bolt_id: number;
    site_id: number | null;
    run_after: Time;
    finished_at: Time | null;
  };
  job_logs: Row & { job_id: number; step: number | null; line: string };
  rate_limits: { name: string; count: number; resets_at: Time };
  audit_entries: Row & {
    actor: string;
    user_id: number | null;
    acting_for: number | null;
    /** Whose record it was done to. */
    customer_id: number | null;
    site_id: number | null;
    operation: string;
    status: number;
    input: Json;
    ip: string;
  };
}

/** The database, or a transaction on it. */
export type Db = Kysely<Tables>;

export type RowOf<Table extends keyof Tables> = Selectable<Tables[Table]>;

export function asFlag(value: boolean): Flag {
  return value ? 1 : 0;
}
