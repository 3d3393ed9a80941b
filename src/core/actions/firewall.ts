import { domainsApi, type Domain } from '../api/domains.ts';
import {
  firewallApi,
  type DomainSecurity,
  type FirewallEvent,
  type FirewallException,
} from '../api/firewall.ts';
import type { Client } from '../client/client.ts';
import { listAll } from '../client/paging.ts';
import { INEXACT_PATH, type FirewallMode } from '../rules/firewall.ts';
import { addonIsOff, SECURITY_SAVED } from '../rules/security.ts';
import { action, type Choice, type Subject } from './action.ts';
import { domainSubject } from './domains.ts';
import { asId, findById } from './find.ts';

const LISTED_PATH = 50;

const MODE_CHOICES: readonly (Choice & { value: FirewallMode })[] = [
  { value: 'block', label: 'Block', hint: 'Attacks get 403, and are listed.' },
  { value: 'log', label: 'Log only', hint: 'Attacks are listed, and still reach the site.' },
  { value: 'off', label: 'Off', hint: 'Nothing is inspected. The add-on stays, with its price.' },
];

function securityOf(client: Client, domains: readonly Domain[]): Promise<DomainSecurity[]> {
  const shown = domains.map(({ environmentId: siteId, name: domain }) =>
    client.call(firewallApi.show, { siteId, domain }),
  );
  return Promise.all(shown);
}

export const domainSecuritySubject: Subject<DomainSecurity> = {
  noun: 'domain',
  key: 'domainId',
  idOf: ({ id }) => id,
  nameOf: ({ domain }) => domain,
  describe: ({ domain }) => domain,
  parent: ({ environmentId }) => ({ siteId: environmentId }),
  find: async (client, reference, within) =>
    securityOf(client, await domainSubject.find(client, reference, within)),
  search: async (client, q) => securityOf(client, (await client.call(domainsApi.list, { q })).rows),
};

export const firewallEventSubject: Subject<FirewallEvent> = {
  noun: 'event',
  key: 'eventId',
  idOf: ({ id }) => id,
  nameOf: requestText,
  describe: requestText,
  parent: ({ environmentId }) => ({ siteId: environmentId }),
  find: (client, reference, within) =>
    findById(reference, (eventId) =>
      client.call(firewallApi.event, { siteId: Number(within.siteId), eventId }),
    ),
};

const exceptionSubject: Subject<FirewallException> = {
  noun: 'exception',
  key: 'exceptionId',
  idOf: ({ id }) => id,
  nameOf: placeText,
  describe: ({ rule, domain, path }) => `rule ${rule} on ${domain}${path}`,
  parent: ({ environmentId }) => ({ siteId: environmentId }),
  find: async (client, reference, within) =>
    (await listAll(client, firewallApi.exceptions, { siteId: Number(within.siteId) })).filter(
      ({ id }) => id === asId(reference),
    ),
};

/** Short enough for a list, however long a path the visitor has made up. */
export function requestText({ method, path }: FirewallEvent): string {
  return `${method} ${path.length > LISTED_PATH ? `${path.slice(0, LISTED_PATH)}…` : path}`;
}

export function placeText({ domain, path }: FirewallException): string {
  return domain + path;
}

const ofDomain = {
  subject: domainSecuritySubject,
  also: ({ domain }: DomainSecurity) => ({ domain }),
  success: () => SECURITY_SAVED,
};

export const setFirewallMode = action({
  ...ofDomain,
  id: 'firewall.setMode',
  label: 'Set firewall mode',
  operation: firewallApi.update,
  fields: [
    { name: 'firewallMode', label: 'Mode', flag: 'mode', kind: 'choice', choices: MODE_CHOICES },
  ],
  edits: true,
  command: { name: 'security firewall mode', arguments: ['domainId', 'firewallMode'] },
  example: { firewallMode: 'log' },
  blocked: ({ hasFirewall }) => (hasFirewall ? undefined : addonIsOff('firewall')),
});

export const resetDomainSecurity = action({
  ...ofDomain,
  id: 'firewall.reset',
  label: 'Reset to defaults',
  operation: firewallApi.reset,
  fixed: { keepCountries: true },
  fields: [],
  command: { name: 'security firewall reset', arguments: ['domainId'] },
  example: {},
  confirm: ({ domain, hasFirewall }) => ({
    question: `${domain} loses its exceptions${hasFirewall ? ', and its firewall blocks' : ''}. Go on?`,
  }),
});

export const allowEvent = action({
  id: 'firewall.allow',
  label: 'Allow this',
  operation: firewallApi.allow,
  subject: firewallEventSubject,
  fields: [],
  command: { name: 'security firewall allow', arguments: ['eventId'] },
  example: {},
  blocked: ({ isExactPath }) => (isExactPath ? undefined : INEXACT_PATH),
  offered: ({ isAllowed }) => !isAllowed,
  confirm: ({ rules, domain, path }) => ({
    question: [
      `${rules.length > 1 ? 'These rules' : 'This rule'} will be off for all visitors of ${domain}${path}, whatever the query:`,
      `${rules.map(({ id, message }) => `${id} (${message})`).join(', ')}.`,
      'Allow it only if you know that the request was harmless.',
    ].join(' '),
  }),
  success: () => SECURITY_SAVED,
});

export const removeException = action({
  id: 'firewall.removeException',
  label: 'Remove exception',
  operation: firewallApi.removeException,
  subject: exceptionSubject,
  fields: [],
  command: { name: 'security firewall disallow', arguments: ['exceptionId'] },
  example: {},
  success: () => SECURITY_SAVED,
});

export const FIREWALL_ACTIONS = [setFirewallMode, resetDomainSecurity, allowEvent, removeException];
