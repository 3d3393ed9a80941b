import type { Generated, Kysely, Selectable } from 'kysely';
import type { Customer } from '../../core/api/account.ts';
import type { UserInfo } from '../../core/api/auth.ts';
import type { CdnOrder, CdnProvider } from '../../core/api/cdn.ts';
import type { CertificateType, ChallengeChoice } from '../../core/api/certificates.ts';
import type { Cronjob, CronRun } from '../../core/api/cronjobs.ts';
import type { Deployment } from '../../core/api/deployments.ts';
import type { Progress } from '../../core/api/jobs.ts';
import type { Mail } from '../../core/api/mail.ts';
import type { Member } from '../../core/api/members.ts';
import type { CacheMode, Site, SiteState } from '../../core/api/sites.ts';
import type { Transfer } from '../../core/api/transfers.ts';
import type { Counter } from '../../core/rules/figures.ts';
import type { UserRole } from '../../core/rules/roles.ts';
import type { Period } from '../../core/rules/terms.ts';
import type { BackupTables } from './backup-tables.ts';
import type { BillingTables } from './billing-tables.ts';
import type { Flag, Json, Row, Sealed, Time } from './columns.ts';
import type { FirewallTables } from './firewall-tables.ts';
import type { MailTables } from './mail-tables.ts';
import type { MalwareTables } from './malware-tables.ts';
import type { SecurityTables } from './security-tables.ts';
import type { StaffTables } from './staff-tables.ts';
import type { VulnerabilityTables } from './vulnerability-tables.ts';

export interface Tables
  extends
    StaffTables,
    BillingTables,
    BackupTables,
    MailTables,
    FirewallTables,
    MalwareTables,
    SecurityTables,
    VulnerabilityTables {
  platform_values: { name: string; value: string };
  customers: Row & {
    name: string;
    is_provider: Flag;
    account_type: Customer['accountType'] | null;
    currency: string | null;
    details: Json | null;
    had_trial: Generated<Flag>;
    /** Null leaves it to whether the customer has a saved card. */
    use_checkout: Flag | null;
    stripe_customer: string | null;
    stripe_card: string | null;
  };
  /** Those who have not followed their link yet. */
  signups: Row & { email: string; hash: string; person: Json; expires_at: Time };
  recovery_codes: Row & { user_id: number; hash: string };
  pictures: Row & { user_id: number; name: string; /** In base64. */ content: string };
  transfers: Row & {
    bolt_id: number;
    from_customer_id: number;
    from_email: string;
    to_user_id: number;
    token: Sealed;
    hash: string;
    status: Exclude<Transfer['status'], 'expired'>;
    expires_at: Time;
  };
  users: Row & {
    customer_id: number;
    email: string;
    name: string;
    name_key: string;
    role: UserRole;
    password_hash: string;
    mobile: string | null;
    country: string | null;
    picture_key: string | null;
    signup_state: Generated<UserInfo['signup_state']>;
    phone_skipped: Generated<Flag>;
    /** The code and its expiry. */
    sms_code: Sealed | null;
    totp_secret: Sealed | null;
    totp_pending: Sealed | null;
    /** The time step of the last code that was taken. */
    totp_step: Generated<number>;
  };
  credentials: Row & {
    kind: 'session' | 'token' | 'link' | 'mfa' | 'reset' | 'email';
    ip: string | null;
    hash: string;
    user_id: number;
    name: string;
    name_key: string;
    read_only: Flag;
    bolt_id: number | null;
    site_id: number | null;
    expires_at: Time;
    last_used_at: Time | null;
  };
  servers: Row & {
    hostname: string;
    location: string;
    status: 'online' | 'waiting' | 'offline';
    remedy: string | null;
    /** The agent whose revisions were last compared with ours. Null if none was ever ready. */
    synced_instance: string | null;
    was_ready: Flag;
    ip: string | null;
    ipv6: string | null;
    http_port: number;
    https_port: number;
    ssh_port: number | null;
    ssh_host_key: string | null;
    /** What new sites get. */
    php_version: string | null;
    php_runtimes: Json | null;
    is_legacy: Flag;
    dedicated: Flag;
    is_public: Generated<Flag>;
    scans_malware: Generated<Flag>;
    hidden: Generated<Flag>;
    data_center: string | null;
    /** The agent's last answer to `health`. */
    facts: Json | null;
    facts_at: Time | null;
  };
  bolts: Row & {
    customer_id: number;
    server_id: number;
    name: string;
    name_key: string;
    internal_name: string;
    plan: string;
    plan_terms: Json;
    /** In MB, as is `allocated_storage`. */
    extra_storage: Generated<number>;
    allocated_sites: Generated<number>;
    allocated_storage: Generated<number>;
    allocated_requests: Generated<number>;
    trial_ends_at: Time | null;
    period: Period;
    term_anchor: Time;
    request_key: string | null;
    delete_at: Time | null;
    deleted_at: Time | null;
    erase_at: Time | null;
  };
  /** An invitation has the address and the expiry in place of a user. */
  bolt_members: Row & {
    bolt_id: number;
    user_id: number | null;
    invited_email: string | null;
    expires_at: Time | null;
    role: Member['role'];
    site_ids: Json | null;
  };
  sites: Row & {
    bolt_id: number;
    title: string;
    title_key: string;
    internal_name: string;
    state: SiteState;
    cache_mode: CacheMode;
    php_memory_limit: number;
    php_version: string | null;
    php_settings: Json | null;
    /** The address that WordPress was last given. */
    primary_url: string | null;
    last_import: Json | null;
    /** The key of a dump that was sent for the next import. */
    waiting_dump: string | null;
    /** Its newest whole backup, why the one after that failed, and when its last nightly one was ordered. */
    backed_up_at: Time | null;
    backup_problem: string | null;
    nightly_backup_at: Generated<Time>;
    /** Set from a restore of the platform until the site has its contents again. */
    lost_at: Time | null;
    dev_mode_until: Time | null;
    cloudflare_lock: Generated<Flag>;
    on_hold: Generated<Flag>;
    lock_user: string | null;
    lock_password: Sealed | null;
    /** In KiB, as it was last measured. */
    files_size: number | null;
    api_key: Sealed;
    api_key_hash: string;
    /** Set, if only to empty text, while staff have disabled it. */
    disabled_reason: string | null;
    reverse_proxy: string | null;
    force_https: string | null;
    force_domain: Json | null;
    time_zone: Generated<string>;
    ssh_access: Generated<Site['sshAccess']>;
    ssh_password_hash: string | null;
    /** The user who was shown that password. */
    ssh_password_by: number | null;
    deploy_key: Sealed | null;
    deploy_public_key: string | null;
    cms: string | null;
    wordpress_login: Sealed | null;
    deleted_at: Time | null;
  };
  domains: Row & {
    site_id: number;
    name: string;
    is_internal: Flag;
    request_key: string | null;
    certificate_id: number | null;
    /** What a handshake with the edge last gave. */
    served_fingerprint: string | null;
  };
  certificates: Row & {
    /** Whose members may manage it. Other sites of the same customer may use it. */
    site_id: number;
    type: CertificateType;
    domain: string;
    names: Json;
    is_wildcard: Flag;
    challenge: ChallengeChoice;
    auto_renew: Flag;
    link_to: Json;
    bundle: Sealed | null;
    fingerprint: string | null;
    issuer: string | null;
    expires_at: Time | null;
    /** When a third of its life is left. */
    renew_at: Time | null;
    /** When it is next looked at: to renew it, to look for DNS records, or to send a reminder. */
    due_at: Time | null;
    /** The authority takes no order before this. */
    held_until: Time | null;
    acme_order: Sealed | null;
    job_id: number | null;
    failures: number;
    failed_at_step: 'ORDER' | 'VALIDATION' | 'ISSUANCE' | 'INSTALLATION' | null;
    failure: string | null;
  };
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
  /** It is a user's or a site's, never both. */
  ssh_keys: Row & {
    user_id: number | null;
    site_id: number | null;
    line: string;
    comment: string;
    added_by: number | null;
    key_type: string;
    bits: number;
  };
  ssh_grants: Row & {
    site_id: number;
    key_id: number;
    expires_at: Time | null;
    reason: string | null;
  };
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
  internal_certificates: { site_id: number; hostname: string; bundle: Sealed; renew_at: Time };
  databases: Row & {
    bolt_id: number;
    name: string;
    name_key: string;
    db_name: string;
    password: Sealed;
    /** In KiB, as it was last measured. */
    size: number | null;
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
  site_databases: { site_id: number; database_id: number };
  desired_states: {
    kind: 'site' | 'bolt' | 'machine';
    record_id: number;
    server_id: number;
    revision: number;
    applied_revision: number;
    /** The records as they last served, while a change to them is not live yet. */
    before_image: Json | null;
    /** Why the agent refuses the present revision. */
    refusal: string | null;
    /** Why a pending change was taken back. Shown until the next change. */
    undone: string | null;
    retry_at: Time | null;
  };
  /** Its site is no foreign key, since a deleted site's requests still count for the Bolt. */
  site_figures: Record<Counter, Generated<number>> & {
    bolt_id: number;
    site_id: number;
    span: 'hour' | 'day';
    period: string;
    storage: number | null;
  };
  counted_batches: Row & { batch_key: string };
  cdn_orders: Row & {
    customer_id: number;
    type: CdnOrder['type'];
    provider: CdnProvider;
    request_key: string | null;
  };
  /** One domain of an order. It outlives both until its provider has let go of the name. */
  cdn_entries: Row & {
    order_id: number | null;
    domain_id: number | null;
    site_id: number;
    name: string;
    provider: CdnProvider;
    status: CdnOrder['status'];
    steps: Json;
    enabled: Flag;
    /** Cloudflare has been asked to make its hostname. */
    claimed: Flag;
    /** How often in a row the same was found. */
    checks: number;
    certificate_id: number | null;
    due_at: Time | null;
  };
  cdn_traffic: { site_id: number; name: string; month: string; bytes: number };
  cdn_purges: Row & {
    site_id: number;
    kind: 'hosts' | 'tags' | 'prefixes' | 'files' | 'lone host';
    item: string;
  };
  edge_calls: Row & {
    method: string;
    path: string;
    request: string | null;
    http_status: number | null;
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
  drafts: { user_id: number; flow: string; state: Json };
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
