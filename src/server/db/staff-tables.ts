import type { AlertKind } from '../../core/api/alerts.ts';
import type { LockType } from '../../core/api/lockdowns.ts';
import type { AddonKey } from '../../core/rules/addons.ts';
import type { Flag, Row, Time } from './columns.ts';

export interface StaffTables {
  lockdowns: Row & {
    customer_id: number;
    lock_type: LockType;
    comment: string;
    created_by: string;
  };
  edge_blocks: Row & {
    kind: 'ip' | 'agent';
    value: string;
    value_key: string;
    reason: string;
    created_by: string;
    /** Null for all servers. */
    server_id: number | null;
    expires_at: Time | null;
  };
  site_addons: Row & { site_id: number; addon: AddonKey; enabled: Flag };
  /** Kept beside `site_figures`, which is too large to sum for a list of all Bolts. */
  bolt_months: { bolt_id: number; month: string; dynamic: number };
  /** The highest threshold that has been mailed. For requests, `period` is the usage month's first day. */
  usage_warnings: {
    bolt_id: number;
    kind: 'storage' | 'requests';
    percent: number;
    period: string;
  };
  alerts: Row & {
    /** One alert holds a cause at a time. It lets go a while after it is resolved. */
    cause: string | null;
    kind: AlertKind;
    subject_id: number;
    text: string;
    text_key: string;
    path: string;
    acknowledged_by: string | null;
    acknowledged_at: Time | null;
    note: string | null;
    resolved_at: Time | null;
    /** Set while the webhook has yet to take it. */
    post_after: Time | null;
    post_attempts: number;
  };
}
