import * as z from 'zod';
import type { Field } from '../../actions/action.ts';
import { whyNoOrder } from '../../actions/cdn.ts';
import { customerSubject } from '../../actions/users.ts';
import type { CdnOrder, CdnProvider } from '../../api/cdn.ts';
import type { Domain } from '../../api/domains.ts';
import type { FieldErrors } from '../../api/errors.ts';
import { MOST_CDN_DOMAINS, TOO_MANY_DOMAINS } from '../../rules/cdn.ts';

const STEPS = ['customer', 'domains', 'validation', 'finished'] as const;
export type CdnWizardStep = (typeof STEPS)[number];

export const CDN_STEP_TEXTS: Record<
  CdnWizardStep,
  { label: string; title: string; intro: string }
> = {
  customer: {
    label: 'Select customer',
    title: 'Select customer',
    intro: 'Whose domains go on the CDN?',
  },
  domains: {
    label: 'Select domain(s)',
    title: 'Select domain(s)',
    intro: `Choose up to ${MOST_CDN_DOMAINS} domains. A www name is a domain of its own.`,
  },
  validation: {
    label: 'Validation',
    title: 'Validation',
    intro: 'Add the records that are asked for. We keep checking, also after you leave.',
  },
  finished: {
    label: 'Completing',
    title: 'The CDN is set up',
    intro: 'These domains are on the CDN.',
  },
};

export const CDN_TEXTS = {
  start: 'Setup Cdn',
  noDomains: 'No domains. Add one to a site first.',
  dnsTitle: 'About DNS',
  dns: "You need access to each domain's DNS. TXT records prove that it is yours and get its certificate. Only then do you point the domain to the CDN, so visitors notice nothing.",
  toStatic: 'Use static IP addresses instead',
  toAlias: 'Back to the CNAME, ALIAS or ANAME record',
};

export const CDN_CUSTOMER_FIELD: Field<'customerId'> = {
  name: 'customerId',
  label: 'Customer',
  kind: 'pick',
  subject: customerSubject,
};

export function cdnSteps(asStaff: boolean): readonly CdnWizardStep[] {
  return asStaff ? STEPS : STEPS.slice(1);
}

/** The part of the state that is saved on the server. */
export const cdnDraft = z.object({
  key: z.string(),
  step: z.enum(STEPS),
  customerId: z.string().default(''),
  chosen: z.array(z.object({ id: z.int(), name: z.string() })).default([]),
  orderId: z.int().optional(),
});

export type CdnEffect = 'resume' | 'create' | 'watch' | 'retry';

export interface CdnWizardState extends z.output<typeof cdnDraft> {
  readonly busy?: CdnEffect;
  readonly errors: FieldErrors;
  readonly failure?: string;
  readonly provider?: CdnProvider;
  readonly order?: CdnOrder;
}

export type CdnEvent =
  | { readonly type: 'opened' | 'next' | 'back' | 'retry' }
  | { readonly type: 'answer'; readonly customerId: string }
  | { readonly type: 'toggle'; readonly domain: Domain }
  | { readonly type: 'resumed'; readonly found: Partial<CdnWizardState> }
  | { readonly type: 'created' | 'retried' | 'progress'; readonly order: CdnOrder }
  | { readonly type: 'failed'; readonly error: unknown };

/** The filter of the domains to choose from. */
export function candidatesOf({ customerId }: CdnWizardState): {
  readonly: false;
  customerId?: string;
} {
  return { readonly: false, customerId: customerId || undefined };
}

export function isChosen({ chosen }: CdnWizardState, domain: Domain): boolean {
  return chosen.some(({ id }) => id === domain.id);
}

export function whyNotChoosable(state: CdnWizardState, domain: Domain): string | undefined {
  if (isChosen(state, domain)) return undefined;
  return (
    whyNoOrder(domain) ?? (state.chosen.length >= MOST_CDN_DOMAINS ? TOO_MANY_DOMAINS : undefined)
  );
}

export function cdnHeading({ step, order }: CdnWizardState): { title: string; intro: string } {
  const texts = CDN_STEP_TEXTS[step];
  if (!order?.checkoutId && order?.status !== 'pending') return texts;
  const paid = order.checkoutId ? 'the order is paid for and ' : '';
  return { ...texts, intro: `The checks begin once ${paid}our staff have set it up.` };
}
