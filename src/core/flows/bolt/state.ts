import * as z from 'zod';
import type { Fact } from '../../actions/action.ts';
import type { Cms, Location, Plan } from '../../api/catalogue.ts';
import type { FieldErrors } from '../../api/errors.ts';
import type { Checkout } from '../../api/invoices.ts';
import type { Job } from '../../api/jobs.ts';

export const BOLT_STEPS = [
  'url',
  'basics',
  'location',
  'installation',
  'finalizing',
  'done',
] as const;
export type BoltStep = (typeof BOLT_STEPS)[number];

const answers = z.object({
  name: z.string().default(''),
  customerId: z.string().default(''),
  plan: z.string().default(''),
  period: z.string().default('month'),
  location: z.string().default(''),
  serverId: z.string().default(''),
  /** A CMS's id, `empty` for a site without files, `move` for one that is then imported into, or `none` for no site. */
  install: z.string().default('wordpress'),
  adminUser: z.string().default('admin'),
  adminEmail: z.string().default(''),
});

/** The part of the state that is saved on the server. */
export const boltDraft = z.object({
  key: z.string(),
  step: z.enum(BOLT_STEPS).exclude(['done']),
  answers: answers.prefault({}),
  boltId: z.int().optional(),
});

export type BoltAnswers = z.output<typeof answers>;

export interface Offers {
  readonly plans: readonly Plan[];
  readonly locations: readonly Location[];
  readonly cms: readonly Cms[];
  readonly hasDedicated?: boolean;
}

export interface Created {
  readonly boltId: number;
  readonly siteId?: number;
  readonly jobId?: number;
  readonly pending?: string;
}

export interface BoltWizardState {
  readonly key: string;
  readonly step: BoltStep;
  readonly answers: BoltAnswers;
  /** The Bolt that an earlier run of this draft made. */
  readonly boltId?: number;
  readonly busy: boolean;
  readonly errors: FieldErrors;
  /** A failure that belongs to no field. */
  readonly failure?: string;
  readonly offers?: Offers;
  /** The first site's host name, once the server has checked the Bolt's name. */
  readonly address?: string;
  /** What must be paid before the Bolt is made. */
  readonly checkout?: Checkout;
  readonly created?: Created;
  readonly job?: Job;
  readonly facts: readonly Fact[];
  /** Why the Bolt is not live yet. */
  readonly pending?: string;
}

export type BoltEvent =
  | { readonly type: 'opened' | 'next' | 'back' | 'retry' | 'paid' | 'planChecked' }
  | { readonly type: 'ordered'; readonly checkout: Checkout }
  | { readonly type: 'answer'; readonly answers: Partial<BoltAnswers> }
  | { readonly type: 'loaded'; readonly offers: Offers; readonly boltIsGone?: boolean }
  | { readonly type: 'checked'; readonly address: string }
  | { readonly type: 'created'; readonly created: Created }
  | { readonly type: 'progress'; readonly job: Job }
  | { readonly type: 'finished'; readonly facts: readonly Fact[]; readonly pending?: string }
  | { readonly type: 'failed'; readonly error: unknown };

export type BoltEffect =
  'load' | 'check' | 'checkFreeLimit' | 'create' | 'awaitPayment' | 'finish' | 'retryJob';
