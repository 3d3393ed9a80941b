import type { Choice, Fact } from '../actions/action.ts';
import {
  allowEvent,
  placeText,
  removeException,
  requestText,
  resetDomainSecurity,
  setFirewallMode,
} from '../actions/firewall.ts';
import type {
  DomainSecurity,
  FirewallCounts,
  FirewallEvent,
  FirewallException,
} from '../api/firewall.ts';
import { formatDateTime } from '../rules/dates.ts';
import { FIREWALL_LIMITS, FIREWALL_RANGES, type FirewallRange } from '../rules/firewall.ts';
import { firstFew } from '../rules/text.ts';
import { formatLimit } from '../rules/units.ts';
import { byColumn, createdColumn } from './columns.ts';
import { tabsOn } from './filters.ts';
import { RANGE_CHOICES } from './statistics.ts';
import { NONE, type Column, type View } from './view.ts';

export const FIREWALL_RANGE_CHOICES = RANGE_CHOICES.filter(
  (choice): choice is Choice & { value: FirewallRange } =>
    FIREWALL_RANGES.some((range) => range === choice.value),
);

export const FIREWALL_MEASURES = [
  { key: 'blocked', label: 'Blocked', format: formatLimit },
  { key: 'logged', label: 'Logged only', format: formatLimit },
] as const;

export const NOT_COUNTED = 'The firewall is off for this domain, so attacks are not counted now.';

const MODE_TEXTS = { off: 'off', log: 'log only', block: 'blocking' };

const firewallState: Column<
  Pick<DomainSecurity, 'hasFirewall' | 'firewallMode' | 'firewallProblem'>
> = {
  label: 'Firewall',
  text({ hasFirewall, firewallMode, firewallProblem }) {
    if (!hasFirewall) return 'no add-on';
    return firewallProblem ? `${firewallMode}, unconfirmed` : MODE_TEXTS[firewallMode];
  },
  tone: ({ firewallMode, firewallProblem }) =>
    firewallProblem
      ? 'bad'
      : ({ off: 'neutral', log: 'busy', block: 'good' } as const)[firewallMode],
};

/** An attacker can ask for the site by any of its names, so one that is open leaves it open. */
function unprotectedNotice(
  domains: readonly Pick<DomainSecurity, 'domain' | 'firewallMode'>[],
): string | undefined {
  const open = domains.filter(({ firewallMode }) => firewallMode !== 'block');
  if (open.length === 0) return undefined;
  const names = firstFew(open.map(({ domain }) => domain));
  return `Not protected: ${names}. Requests to ${open.length > 1 ? 'these names' : 'this name'} are not blocked, and reach the same site unless they are redirected.`;
}

/** Where nothing is inspected, a zero would say that nothing came. */
function countColumn(key: keyof FirewallCounts, label: string): Column<DomainSecurity> {
  return {
    label,
    text: ({ lastDay, firewallMode }) =>
      firewallMode === 'off' && lastDay[key] === 0 ? NONE : formatLimit(lastDay[key]),
  };
}

const domainColumn: Column<{ domain: string }> = { label: 'Domain', text: ({ domain }) => domain };

export const domainSecurityView: View<DomainSecurity> = {
  title: 'Firewall',
  purpose: 'Inspects requests for attacks, on each domain that has it.',
  empty: 'The site has no domains.',
  columns: [
    domainColumn,
    firewallState,
    countColumn('blocked', 'Blocked, 24 h'),
    countColumn('logged', 'Logged, 24 h'),
  ],
  actions: [setFirewallMode, resetDomainSecurity],
  notice: ({ firewallProblem }) => firewallProblem,
  noticeOfAll: unprotectedNotice,
};

function ruleText({ id, message }: FirewallEvent['rules'][number]): string {
  return `${id} ${message}`;
}

/** The lines that follow an event's details. */
export function ruleFacts({ rules }: FirewallEvent): Fact[] {
  return rules.map(({ id, message }) => ({ label: `${id}`, value: message }));
}

const request: Column<FirewallEvent> = { label: 'Request', text: requestText };
const address: Column<FirewallEvent> = { label: 'Address', text: (event) => event.address };
const time: Column<FirewallEvent> = {
  label: 'Time (UTC)',
  text: ({ createdAt }) => formatDateTime(createdAt),
  dim: true,
};

const outcome: Column<FirewallEvent> = {
  label: 'Outcome',
  text: ({ outcome, count, isAllowed }) =>
    `${outcome}${count > 1 ? ` ×${count}` : ''}${isAllowed ? ', now allowed' : ''}`,
  tone: ({ outcome, isAllowed }) =>
    isAllowed ? 'neutral' : outcome === 'blocked' ? 'bad' : 'busy',
};

export const firewallEventsView: View<FirewallEvent> = {
  title: 'Events',
  purpose: `Requests that the firewall has flagged in the last ${FIREWALL_LIMITS.eventDays} days.`,
  empty: `No request has been flagged in the last ${FIREWALL_LIMITS.eventDays} days.`,
  columns: [
    request,
    {
      label: 'Rule',
      text: ({ rules: [first, ...more] }) =>
        first ? `${ruleText(first)}${more.length > 0 ? ` +${more.length}` : ''}` : NONE,
    },
    outcome,
    address,
    time,
  ],
  details: [
    { ...request, text: ({ method, path }) => `${method} ${path}` },
    domainColumn,
    outcome,
    { label: 'Rules', text: ({ rules }) => rules.map(({ id }) => id).join(', ') },
    { ...address, copy: true },
    time,
  ],
  filters: [tabsOn('outcome', { '': 'All', blocked: 'Blocked', logged: 'Logged only' })],
  actions: [allowEvent],
};

export const firewallExceptionsView: View<FirewallException> = {
  title: 'Exceptions',
  purpose: 'Rules that are off on one path of one domain.',
  empty: 'There are no exceptions. To make one for a false alarm, allow its event.',
  columns: [
    { label: 'Where', text: placeText },
    { label: 'Rule', text: ({ rule, message }) => ruleText({ id: rule, message }) },
    byColumn,
    createdColumn,
  ],
  actions: [removeException],
};
