import type { CdnOrder, CdnProvider } from '../../core/api/cdn.ts';
import type { CertificateType, ChallengeChoice } from '../../core/api/certificates.ts';
import type { Flag, Json, Row, Sealed, Time } from './columns.ts';

export interface DomainTables {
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
  internal_certificates: { site_id: number; hostname: string; bundle: Sealed; renew_at: Time };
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
}
