import * as z from 'zod';
import type { CdnOffer, CdnOrder } from '../../api/cdn.ts';
import type { Certificate, CertificateOffer } from '../../api/certificates.ts';
import type { DomainPreview } from '../../api/domains.ts';
import type { FieldErrors } from '../../api/errors.ts';
import type { DnsRow } from '../../client/dns.ts';

export const DOMAIN_STEPS = [
  'domain_needed',
  'preparations_needed',
  'dns_setup_needed',
  'creation_needed',
  'select_certificate_needed',
  'new_certificate',
  'verification_needed',
  'creation_complete',
] as const;

export type DomainStep = (typeof DOMAIN_STEPS)[number];

/** The part of the state that is saved on the server. */
export const domainDraft = z.object({
  key: z.string(),
  siteId: z.int(),
  step: z.enum(DOMAIN_STEPS),
  name: z.string().default(''),
  www: z.boolean().default(true),
  /** Whether every name pointed here when that was last checked. */
  dnsCheck: z.boolean().default(false),
  domainId: z.int().optional(),
  certificateId: z.int().optional(),
  sslSkipped: z.boolean().default(false),
});

/** A certificate, or a CDN product that brings one. */
export type Offer = CertificateOffer | (CdnOffer & { readonly unavailable: null });

export type DomainDraft = z.output<typeof domainDraft>;

export interface DomainWizardState extends DomainDraft {
  /** The effect that is under way. */
  readonly busy?: DomainEffect;
  readonly errors: FieldErrors;
  readonly failure?: string;
  /** The effect that failed, and that Try again repeats. */
  readonly failed?: DomainEffect;
  readonly preview?: DomainPreview;
  readonly rows: readonly DnsRow[];
  /** Why the domain is saved but not live yet. */
  readonly pending?: string;
  readonly certificates?: readonly Certificate[];
  readonly offers?: readonly Offer[];
  /** What the person is being asked to confirm: skipping SSL, or ordering this offer. */
  readonly asking?: 'skip' | Offer;
  readonly offer?: Offer;
  readonly cdnOrder?: CdnOrder;
  readonly certificate?: Certificate;
}

export type DomainEvent =
  | { readonly type: 'opened' | 'next' | 'back' | 'skip' | 'retry' | 'confirm' | 'cancel' }
  | { readonly type: 'checkDns' | 'newCertificate' | 'challengeDone' }
  | { readonly type: 'answer'; readonly answers: Partial<Pick<DomainDraft, 'name' | 'www'>> }
  | { readonly type: 'choose'; readonly certificate: Certificate }
  | { readonly type: 'pick'; readonly offer: Offer }
  | { readonly type: 'cdnOrdered'; readonly cdnOrder: CdnOrder }
  | { readonly type: 'resumed'; readonly found: Partial<DomainWizardState> }
  | { readonly type: 'previewed'; readonly preview: DomainPreview }
  | { readonly type: 'checked'; readonly rows: readonly DnsRow[] }
  | { readonly type: 'created'; readonly domainId: number; readonly pending?: string }
  | {
      readonly type: 'listed';
      readonly certificates: readonly Certificate[];
      readonly offers: readonly Offer[];
    }
  | {
      readonly type: 'linked' | 'ordered' | 'progress' | 'challengeSent';
      readonly certificate: Certificate;
    }
  | { readonly type: 'failed'; readonly error: unknown };

export type DomainEffect =
  | 'resume'
  | 'preview'
  | 'checkDns'
  | 'create'
  | 'list'
  | 'link'
  | 'order'
  | 'reorder'
  | 'watch'
  | 'completeChallenge';
