import type { SecurityAddon } from '../../core/rules/security.ts';
import type { Flag, Row } from './columns.ts';

export interface SecurityTables {
  /** A row that is off stays, since its paid period may still be running. */
  security_addons: Row & {
    site_id: number;
    /** 0 for an add-on of the whole site. No foreign key: undoing a change inserts a site's domains anew. */
    domain_id: number;
    addon: SecurityAddon;
    is_on: Flag;
    is_free: Flag;
  };
  site_ip_blocks: Row & { site_id: number; ip_range: string; reason: string; created_by: string };
  exempt_paths: Row & { site_id: number; path: string };
  country_lists: Row & {
    site_id: number;
    domain_id: number;
    mode: 'allow' | 'block';
    /** Parted by spaces. */
    codes: string;
  };
  site_modules: Row & { site_id: number; module: string };
}
