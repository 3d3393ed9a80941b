import type { FirewallMode } from '../../core/rules/firewall.ts';
import type { Flag, Json, Row } from './columns.ts';

type OfDomain = Row & { site_id: number; domain_id: number };

export interface FirewallTables {
  /** A domain with the add-on and no row blocks. */
  firewall_modes: OfDomain & { mode: FirewallMode };
  firewall_exceptions: OfDomain & {
    rule: number;
    message: string;
    path: string;
    created_by: string;
  };
  firewall_events: OfDomain & {
    outcome: 'blocked' | 'logged';
    rules: Json;
    address: string;
    method: string;
    path: string;
    is_exact_path: Flag;
    count: number;
  };
  firewall_counts: {
    site_id: number;
    hour: string;
    domain_id: number;
    blocked: number;
    logged: number;
  };
}
