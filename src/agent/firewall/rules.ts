import { FIREWALL_LIMITS } from '../../core/rules/firewall.ts';
import { MEBIBYTE } from '../../core/rules/units.ts';
import { HEADERS } from './headers.ts';
import type { RuleSet } from './rule-set.ts';
import { JSON_RULE, SPARE_BODY, WORDPRESS_AFTER, WORDPRESS_BEFORE } from './wordpress.ts';

export const RULES_MOUNT = '/etc/rules';

/** The rule set's own default: one critical match, or several lesser ones. */
const THRESHOLD = 5;

const { bodyMegabytes, fieldMegabytes, fields } = FIREWALL_LIMITS;

/** Bodies that the rules cannot see into. Each is flagged, or it would be a way round them. */
const OWN_RULES = [
  {
    id: 200002,
    message: `The body is malformed, or holds over ${fieldMegabytes} MB besides files`,
    tests: ['REQBODY_ERROR "!@eq 0"', 'REQUEST_HEADERS:Content-Length "!@eq 0"'],
  },
  {
    id: 200003,
    message: 'The multipart body is ambiguous',
    tests: ['MULTIPART_STRICT_ERROR "!@eq 0"', 'REQBODY_ERROR "@eq 0"'],
  },
  {
    id: 200007,
    message: `The request has ${fields} fields or more`,
    tests: [`&ARGS "@ge ${fields}"`],
  },
  {
    id: 200008,
    message: `The body is over ${bodyMegabytes} MB, and is no upload`,
    tests: [
      `REQUEST_HEADERS:${HEADERS.unread} "@streq large"`,
      'REQUEST_HEADERS:Content-Type "@rx (?i)^[^;]*(?:urlencoded|json|[/+]xml)"',
    ],
  },
];

/** What each rule that can flag a request says, by id. */
export function ruleMessages({ messages }: RuleSet): Map<number, string> {
  return new Map([...OWN_RULES.map(({ id, message }) => [id, message] as const), ...messages]);
}

/** It settles the verdict, which spares the rule set the bodies that would take it longest. */
function ownRule({ id, tests }: (typeof OWN_RULES)[number]): string {
  const lines = tests.map((test, index) => {
    const start = index === 0 ? `id:${id},phase:2,pass,nolog,skipAfter:END-RULE-SET,` : '';
    const isLast = index === tests.length - 1;
    const end = isLast ? `setvar:tx.anomaly_score_pl1=+${THRESHOLD}` : 'chain';
    return `SecRule ${test} "${start}t:none,${end}"`;
  });
  return lines.join('\n  ');
}

/** `ctl` takes no macro, so each rule has a switch. They are read only on a path with exceptions. */
function switches(ids: readonly number[]): string {
  const header = `REQUEST_HEADERS:${HEADERS.allowed}`;
  const each = ids.map(
    (id) =>
      `SecRule ${header} "@contains ,${id}," "id:${id + 10_000_000},phase:1,pass,nolog,ctl:ruleRemoveById=${id}"`,
  );
  return `SecRule &${header} "@eq 0" "id:1010,phase:1,pass,nolog,skipAfter:END-SWITCHES"
${each.join('\n')}
SecMarker END-SWITCHES`;
}

// Nothing is logged, since ModSecurity's logs quote what they matched.
const ENGINE = `SecRuleEngine On
SecAuditEngine Off
SecStatusEngine Off
SecRequestBodyAccess On
SecRequestBodyLimit ${(bodyMegabytes + 1) * MEBIBYTE}
SecRequestBodyNoFilesLimit ${fieldMegabytes * MEBIBYTE}
SecRequestBodyJsonDepthLimit 512
SecArgumentsLimit ${fields}
SecResponseBodyAccess Off
SecUnicodeMapFile unicode.mapping 20127
SecDefaultAction "phase:1,nolog,noauditlog,pass"
SecDefaultAction "phase:2,nolog,noauditlog,pass"
SecAction "id:1000,phase:1,pass,nolog,setvar:tx.crs_setup_version=334,setvar:tx.crs_exclusions_wordpress=1,setvar:'tx.allowed_methods=GET HEAD POST OPTIONS PUT PATCH DELETE',setvar:tx.matched=/"`;

/** ModSecurity 3 would also match the rules for text against the bytes of uploaded files. */
const BODIES = `SecRule REQUEST_HEADERS:Content-Type "@rx ^(?:application|text)/(?:[\\w.-]+\\+)?xml" "id:1001,phase:1,pass,nolog,t:lowercase,ctl:requestBodyProcessor=XML"
SecRule REQUEST_HEADERS:Content-Type "@rx ^application/(?:[\\w.-]+\\+)?json" "id:${JSON_RULE},phase:1,pass,nolog,t:lowercase,ctl:requestBodyProcessor=JSON"
SecRule REQUEST_HEADERS:Content-Type "@beginsWith multipart/form-data" "id:1003,phase:1,pass,nolog,t:lowercase,${SPARE_BODY}"`;

/** A redirect is the one way in which ModSecurity can hand text to nginx. */
const VERDICT = `SecRule TX:anomaly_score_pl1 "@ge ${THRESHOLD}" "id:1020,phase:2,nolog,redirect:'%{tx.matched}'"
SecAction "id:1021,phase:2,nolog,redirect:'/'"`;

/** It names no site or mode, and answers every request with the ids of the rules that flag it. */
export function modsecurityConfig(ruleSet: RuleSet): string {
  const ids = [...ruleMessages(ruleSet).keys()];
  return `${[
    ENGINE,
    switches(ids),
    WORDPRESS_BEFORE,
    BODIES,
    ...OWN_RULES.map(ownRule),
    ...ruleSet.files.map((name) => `Include ${RULES_MOUNT}/${name}`),
    'SecMarker END-RULE-SET',
    WORDPRESS_AFTER,
    ...ids.map((id) => `SecRuleUpdateActionById ${id} "setvar:'tx.matched=%{tx.matched}_${id}'"`),
    VERDICT,
  ].join('\n')}\n`;
}
