import type { Generated } from 'kysely';
import type { CacheMode, Site, SiteState } from '../../core/api/sites.ts';
import type { Counter } from '../../core/rules/figures.ts';
import type { Period } from '../../core/rules/terms.ts';
import type { Flag, Json, Row, Sealed, Time } from './columns.ts';

export interface HostingTables {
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
    max_bolts: number | null;
    /** Where an agent that has joined is called, and the one public key that it may present. */
    agent_address: string | null;
    agent_port: number | null;
    agent_key: string | null;
    agent_version: string | null;
    certificate_expires_at: Time | null;
    revoked_at: Time | null;
    quiet_since: Time | null;
  };
  join_tokens: Row & {
    server_id: number;
    token_hash: string;
    expires_at: Time;
    used_at: Time | null;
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
  sites: Row & {
    bolt_id: number;
    title: string;
    title_key: string;
    internal_name: string;
    /** Of the server that it was made on. It stays through a move, and so does the site's address. */
    subdomain: string | null;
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
  databases: Row & {
    bolt_id: number;
    name: string;
    name_key: string;
    db_name: string;
    password: Sealed;
    /** In KiB, as it was last measured. */
    size: number | null;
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
}
