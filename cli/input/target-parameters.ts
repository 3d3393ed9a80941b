import type { Subject } from '../../src/core/actions/action.ts';
import { flagName } from '../../src/core/actions/command-line.ts';
import { parameter, type Parameter } from '../command.ts';

const DESCRIPTIONS: Record<string, string> = {
  site: "The site's id, name or domain",
  bolt: "The Bolt's id or name",
  domain: "The domain's name or id",
  certificate: "The certificate's id or domain",
  order: "The order's id, or one of its domains",
  cronjob: "The cronjob's id or comment",
  variable: "The variable's name",
  event: "The event's id",
  exception: "The exception's id",
  mail: "The mail's id",
  vulnerability: "The vulnerability's id",
  key: "The key's id, comment or fingerprint",
  grant: "The grant's id, or its key's comment or fingerprint",
  database: "The database's id or name. A site that has only one need not name it",
  job: "The job's id",
  backup: "The backup's id",
  detection: "The detection's id",
  cleanup: "The cleanup request's id",
  user: "The user's email address, or id in the list",
  session: "The session's id",
  invitation: "The invitation's id, or its Bolt's name",
  transfer: "The transfer's id, or its Bolt's name",
  token: "The token's id or name",
  staff: "The staff member's email address or id",
  server: "The server's id or host name",
  block: "The block's id, or what it blocks",
  exemption: 'The exempt path, or its id',
  module: "The module's name, as `security modules list` gives it",
  'ip-block': "The block's address or id",
  alert: "The alert's id",
  invoice: "The invoice's number",
  note: "The credit note's number",
  plan: "The plan's id",
  addon: "The add-on's name or id",
  customer: "The customer's id or email address",
};

const EXAMPLES: Record<string, string> = {
  jobId: '12',
  backupId: '12',
  detectionId: '12',
  cleanupId: '12',
  alertId: '12',
  ipBlockId: '198.51.100.0/25',
  invoiceId: '12',
  noteId: '12',
  planId: 'pro',
  blockId: '12',
  exemptionId: '/wc-api/',
  moduleId: 'xmlrpc',
  staffId: 'support@example.com',
  serverId: 'web1.example.com',
  addonId: 'php-memory',
  cronjobId: '12',
  mailId: '12',
  eventId: '12',
  exceptionId: '12',
  vulnerabilityId: '12',
  variableId: 'SHOP_API_KEY',
  tokenId: 'deploy',
  sessionId: '12',
  userId: 'colleague@example.com',
  customerId: 'shop@example.com',
  databaseId: 'orders',
  keyId: 'laptop',
  grantId: 'laptop',
  domainId: 'example.com',
  certificateId: 'example.com',
  orderId: 'example.com',
};

/** What belongs to a site, and can be looked for in one. */
export const IN_A_SITE = [
  'domainId',
  'certificateId',
  'cronjobId',
  'variableId',
  'mailId',
  'eventId',
  'exceptionId',
  'vulnerabilityId',
  'keyId',
  'grantId',
  'deploymentId',
  'addonId',
  'exemptionId',
  'moduleId',
  'ipBlockId',
  'databaseId',
];
/** What can be looked for in a Bolt. */
export const IN_A_BOLT = ['siteId', 'databaseId', 'userId'];

export function exampleTarget(subject: Subject<unknown> | undefined): string {
  return EXAMPLES[subject?.key ?? ''] ?? 'my-shop';
}

export function subjectFlag({ key }: Subject<unknown>): Parameter {
  const name = flagName(key);
  return parameter(`--${name} <${name}>`, DESCRIPTIONS[name] ?? '');
}

/** A site or Bolt that is an argument may also come as its flag, or from the fallbacks. */
export function subjectParameters<Row>(subject: Subject<Row>, asArgument: boolean): Parameter[] {
  if (subject.isOwn) return [];
  const name = flagName(subject.key);
  const description = DESCRIPTIONS[name] ?? '';
  if (name !== 'site' && name !== 'bolt') {
    const site = IN_A_SITE.includes(subject.key)
      ? [parameter('--site <site>', 'The site to look in')]
      : [];
    const bolt = IN_A_BOLT.includes(subject.key)
      ? [parameter('--bolt <bolt>', 'The Bolt to look in')]
      : [];
    return [
      parameter(subject.impliedBySite ? `[${name}]` : `<${name}>`, description),
      ...site,
      ...bolt,
    ];
  }
  return [
    ...(asArgument ? [parameter(`[${name}]`, description)] : []),
    subjectFlag(subject),
    ...(name === 'site' ? [parameter('--bolt <bolt>', 'The Bolt to look for that site in')] : []),
  ];
}
