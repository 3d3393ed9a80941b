import { TYPE_CHOICES } from '../../actions/certificates.ts';
import type { Certificate } from '../../api/certificates.ts';
import type { Progress } from '../../api/jobs.ts';
import { challengeRecords, hasFailed, RECORD_NOT_FOUND } from '../../rules/certificates.ts';
import { offerPrice } from '../../rules/offers.ts';
import { shellWord } from '../../rules/text.ts';
import type { DomainStep, DomainWizardState as State } from './state.ts';

export const DOMAIN_STEP_TEXTS: Record<
  DomainStep,
  { label: string; title: string; intro: string }
> = {
  domain_needed: {
    label: 'Domain',
    title: 'Add a domain',
    intro: 'Enter a domain that you own. It need not point here yet.',
  },
  preparations_needed: {
    label: 'Preparations',
    title: 'Before you go on',
    intro:
      "You need access to the domain's DNS, which is managed wherever its nameservers are, often at its registrar. If the domain is in use, lower the TTL of its records now, so that the move takes effect quickly. It must point to:",
  },
  dns_setup_needed: {
    label: 'DNS Routing',
    title: 'Point the domain here',
    intro: 'Set these records, then test them. A change in DNS may take up to 24 hours to spread.',
  },
  creation_needed: {
    label: 'Creation',
    title: 'Adding the domain',
    intro: 'The site answers at the domain once it is added.',
  },
  select_certificate_needed: {
    label: 'Certificate',
    title: 'Choose a certificate',
    intro: 'A certificate lets the domain answer over HTTPS.',
  },
  new_certificate: {
    label: 'Order',
    title: 'Set up a new certificate',
    intro: 'Each of these renews by itself.',
  },
  verification_needed: {
    label: 'Installation',
    title: 'Installing the certificate',
    intro: 'This may take 1-2 minutes.',
  },
  creation_complete: { label: 'Done', title: '', intro: '' },
};

export const DOMAIN_TEXTS = {
  test: 'Test and verify',
  skipDns: 'Skip for now',
  retry: 'Try again',
  newCertificate: 'Setup new SSL certificate',
  choose: 'Choose',
  noCertificate: 'No certificate found for this domain.',
  loadingCertificates: 'Loading your certificates...',
  skipSsl: 'Skip SSL setup',
  skipped: 'SSL was skipped, so browsers will warn visitors who come over HTTPS.',
  goBack: 'Go back',
  finish: 'Quit and finish',
};

export function domainTitle({ step, preview, name }: State): string {
  if (step !== 'creation_complete') return DOMAIN_STEP_TEXTS[step].title;
  return `${preview?.names.at(-1) ?? name} has been set up!`;
}

/** Two steps say how long they take, which holds only while they are at work. */
export function domainIntro({ step, busy, certificate }: State): string | false {
  const isIdle =
    step === 'creation_needed'
      ? !busy
      : step === 'verification_needed' && certificate !== undefined && !isUnderWay(certificate);
  return !isIdle && DOMAIN_STEP_TEXTS[step].intro;
}

function isUnderWay(certificate: Certificate): boolean {
  const waits = certificate.checkoutId !== null || challengeRecords(certificate).length > 0;
  return !waits && certificate.status !== 'ACTIVE' && !hasFailed(certificate);
}

export interface Question {
  readonly title: string;
  readonly text: string;
  readonly yes: string;
  readonly no: string;
}

export function domainQuestion({ asking, name }: State): Question | undefined {
  if (asking !== 'skip') {
    return (
      asking && {
        title: 'Ordering a new certificate',
        text: `${asking.name} for ${name}: ${offerPrice(asking)}.`,
        yes: 'Order',
        no: 'Cancel',
      }
    );
  }
  return {
    title: 'Are you sure you want to skip?',
    text: 'Without a certificate, browsers mark the site as not secure.',
    yes: "Yes, I'm sure",
    no: 'No, go back',
  };
}

export function creationSteps({
  preview,
  name,
  dnsCheck,
  busy,
  domainId,
}: State): { label: string; status: Progress }[] {
  const status = domainId !== undefined ? 'completed' : busy ? 'in_progress' : 'failed';
  const adding = {
    label: `Adding ${(preview?.names ?? [name]).join(' and ')} to the site`,
    status,
  } as const;
  return dnsCheck
    ? [{ label: 'Verifying correct DNS setup', status: 'completed' }, adding]
    : [adding];
}

/** What has gone wrong in this step, if anything. */
export function domainFailure({ failure, failed, step, certificate }: State): string | undefined {
  if (failed === 'completeChallenge') return `${RECORD_NOT_FOUND}: ${failure}`;
  return failure ?? ((step === 'verification_needed' && certificate?.failure) || undefined);
}

/** The `panel` command that adds the same domain. */
export function domainCommandLine({
  name,
  siteId,
  www,
  offer,
  certificate: issued,
}: State): string {
  // A resumed wizard has forgotten the offer, and knows only what came of it.
  const ordered = offer ?? (issued?.domain === name ? issued : undefined);
  const certificate = ordered && !('provider' in ordered) ? ordered : undefined;
  const ssl = TYPE_CHOICES.find(({ value }) => value === certificate?.type)?.word;
  const flags = [
    www ? [] : '--no-www',
    ssl ? ['--ssl', ssl] : [],
    ssl && certificate?.isWildcard ? '--wildcard' : [],
  ].flat();
  return ['panel', 'domains', 'add', name, '--site', `${siteId}`, ...flags]
    .map(shellWord)
    .join(' ');
}
