import { existsSync } from 'node:fs';
import { NGINX_MODULE, readRuleSet, UNICODE_MAP } from '../firewall/rule-set.ts';
import type { AgentSettings } from '../settings.ts';
import type { Check, Problem } from './check.ts';

export function findFirewall({ firewallRules }: AgentSettings): Problem | string {
  const { size } = readRuleSet(firewallRules).messages;
  const missing = [
    ...([NGINX_MODULE, UNICODE_MAP].every(existsSync) ? [] : ["nginx's ModSecurity module"]),
    ...(size > 0 ? [] : [`version 3 of the OWASP Core Rule Set in ${firewallRules}`]),
  ];
  if (missing.length === 0) return `ModSecurity, with ${size} rules of the OWASP Core Rule Set`;
  return {
    problem: `The firewall cannot run: the server lacks ${missing.join(' and ')}.`,
    fix: 'Its operator must run `panel setup`.',
  };
}

export const firewallCheck: Check = { name: 'Firewall', advisory: true, run: findFirewall };
