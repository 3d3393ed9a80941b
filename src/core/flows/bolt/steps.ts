import { labelOf, type Choice, type Field } from '../../actions/action.ts';
import { dedicatedSubject } from '../../actions/servers.ts';
import { customerSubject } from '../../actions/users.ts';
import { WORDPRESS_FIELDS } from '../../actions/wordpress.ts';
import type { boltsApi } from '../../api/bolts.ts';
import type { InputOf } from '../../api/operation.ts';
import { PERIOD_CHOICES, planChoice } from '../../rules/plan-texts.ts';
import type { Period } from '../../rules/terms.ts';
import { shellWord } from '../../rules/text.ts';
import type { BoltAnswers, BoltStep, BoltWizardState, Offers } from './state.ts';

export const BOLT_STEP_TEXTS: Record<BoltStep, { label: string; title: string; intro: string }> = {
  url: {
    label: 'URL',
    title: 'Name your Bolt',
    intro: 'The first site takes this name, and its address is made from it.',
  },
  basics: {
    label: 'Basics',
    title: 'Choose a plan',
    intro: 'The plan sets what the Bolt can hold.',
  },
  location: {
    label: 'Location',
    title: 'Choose a location',
    intro: 'The place closest to your visitors gives them the quickest pages.',
  },
  installation: {
    label: 'Installation',
    title: 'Choose what to start with',
    intro: 'You can add more sites later.',
  },
  finalizing: { label: 'Finalizing', title: 'Setting up your Bolt', intro: 'This takes a moment.' },
  done: { label: 'Done', title: 'Your Bolt has been created', intro: '' },
};

export function boltHeading({ step, checkout }: BoltWizardState): { title: string; intro: string } {
  return checkout?.status === 'open'
    ? { title: 'Pay for your Bolt', intro: 'It is made once it is paid for, also if you leave.' }
    : BOLT_STEP_TEXTS[step];
}

/** Which step asks for each member of the input, so that a refusal leads back to it. */
export const STEP_OF_FIELD: Readonly<Record<string, BoltStep | undefined>> = {
  name: 'url',
  customerId: 'url',
  plan: 'basics',
  period: 'basics',
  location: 'location',
  serverId: 'location',
  wordpress: 'installation',
  adminUser: 'installation',
  adminEmail: 'installation',
};

type BoltField = Field<keyof BoltAnswers>;

function choice(name: keyof BoltAnswers, label: string, choices: readonly Choice[]): BoltField {
  return { name, label, kind: 'choice', choices };
}

function planChoices({ plans }: Offers): Choice[] {
  return plans.map(planChoice);
}

function locationChoices({ locations }: Offers): Choice[] {
  return locations
    .filter((l) => l.available)
    .map(({ id, name, isLegacy }) => ({
      value: id,
      label: name,
      hint: isLegacy ? 'A legacy server, with fewer PHP settings.' : undefined,
    }));
}

function installChoices({ cms }: Offers): Choice[] {
  return [
    ...cms.map(({ id, name }) => ({ value: id, label: name, hint: 'Installed and ready to use.' })),
    {
      value: 'move',
      label: 'Move an existing site',
      hint: 'Next, you upload its files and database from your old host.',
    },
    { value: 'empty', label: 'An empty site', hint: 'For your own PHP or static files.' },
    { value: 'none', label: 'No site yet', hint: 'Only the Bolt.' },
  ];
}

export const NAME_FIELD: BoltField = { name: 'name', label: 'Bolt name', kind: 'text' };
export const PERIOD_FIELD = choice('period', 'Term', PERIOD_CHOICES);
export const CUSTOMER_FIELD: BoltField = {
  name: 'customerId',
  label: 'Customer',
  hint: "The provider's own account if empty",
  kind: 'pick',
  subject: customerSubject,
  optional: true,
};

export const DEDICATED_FIELD: BoltField = {
  name: 'serverId',
  label: 'Dedicated server',
  hint: 'A shared one in the location if empty',
  kind: 'pick',
  subject: dedicatedSubject,
  optional: true,
};

/** What the present step asks. */
export function boltStepFields(state: BoltWizardState, asStaff: boolean): readonly BoltField[] {
  const { step, offers, answers } = state;
  if (!offers) return [];
  switch (step) {
    case 'url':
      return asStaff ? [NAME_FIELD, CUSTOMER_FIELD] : [NAME_FIELD];
    case 'basics':
      return [choice('plan', 'Plan', planChoices(offers)), PERIOD_FIELD];
    case 'location':
      return [
        choice('location', 'Location', locationChoices(offers)),
        ...(offers.hasDedicated ? [DEDICATED_FIELD] : []),
      ];
    case 'installation':
      return [
        choice('install', 'Start with', installChoices(offers)),
        ...(answers.install === 'wordpress' ? WORDPRESS_FIELDS : []),
      ];
    default:
      return [];
  }
}

/** The answers so far, in one line. */
export function boltSummary({ answers, offers, address, created }: BoltWizardState): string {
  if (!offers) return '';
  const plan = `${labelOf(planChoices(offers), answers.plan)} plan`;
  const location = answers.serverId
    ? 'dedicated server'
    : labelOf(locationChoices(offers), answers.location);
  const preview = !created && answers.install !== 'none' && address?.replace('-N.', '-‹number›.');
  const parts = [answers.name.trim(), plan, location, preview];
  return parts.filter(Boolean).join(' · ');
}

/** The `panel` command that creates the same Bolt. */
export function boltCommandLine({ answers }: BoltWizardState): string {
  const { name, plan, period, location, serverId, customerId, install } = answers;
  const flags = [
    ['--plan', plan],
    period === 'month' ? [] : ['--period', period],
    serverId ? ['--server', serverId] : ['--location', location],
    customerId ? ['--customer', customerId] : [],
    { wordpress: ['--wordpress'], none: ['--no-site'] }[install] ?? [],
  ];
  return ['panel', 'bolts', 'create', name.trim(), ...flags.flat()].map(shellWord).join(' ');
}

export function boltInput({ answers, key }: BoltWizardState): InputOf<typeof boltsApi.create> {
  const wordpress = answers.install === 'wordpress';
  return {
    name: answers.name,
    customerId: answers.customerId || undefined,
    plan: answers.plan || undefined,
    period: answers.period as Period,
    location: answers.location || undefined,
    serverId: answers.serverId || undefined,
    site: answers.install !== 'none',
    wordpress,
    adminUser: wordpress ? answers.adminUser : undefined,
    adminEmail: (wordpress && answers.adminEmail.trim()) || undefined,
    requestKey: key,
  };
}
