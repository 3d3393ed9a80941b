import type { Subject, Values } from '../../src/core/actions/action.ts';
import { flagName } from '../../src/core/actions/command-line.ts';
import { boltSubject, siteSubject } from '../../src/core/actions/subjects.ts';
import { NoMatchError, UsageError } from '../../src/terminal/errors.ts';
import { textOf } from '../../src/terminal/joined.ts';
import { parameter, type CommandContext, type Parameter } from '../command.ts';
import { readLink } from './link-file.ts';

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
const IN_A_SITE = [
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
const IN_A_BOLT = ['siteId', 'databaseId', 'userId'];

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

/** PANEL_SITE or PANEL_BOLT, then the link file. */
async function fallback(
  { io, session }: CommandContext,
  name: string,
): Promise<string | undefined> {
  if (name !== 'site' && name !== 'bolt') return undefined;
  const variable = io.env[`PANEL_${name.toUpperCase()}`];
  return variable || readLink(io.cwd(), (await session()).url)[name]?.toString();
}

export async function referenceTo(
  context: CommandContext,
  { key }: Subject<unknown>,
): Promise<string | undefined> {
  const name = flagName(key);
  return textOf(context.given, name) ?? fallback(context, name);
}

async function candidates<Row>(
  context: CommandContext,
  subject: Subject<Row>,
  reference: string,
  isField: boolean,
): Promise<Row[]> {
  const { client } = await context.session();
  const find = (within: Values): Promise<Row[]> => subject.find(client, reference.trim(), within);
  // What cannot be searched for exists only within its site, which must then be known.
  if (
    !isField &&
    IN_A_SITE.includes(subject.key) &&
    (context.given.site !== undefined || !subject.search || reference === '')
  ) {
    return find({ siteId: (await resolveTarget(context, siteSubject)).id });
  }
  if (!IN_A_BOLT.includes(subject.key)) return find({});
  if (!subject.search && subject.parent)
    return find({ boltId: (await resolveTarget(context, boltSubject)).id });
  // What is picked for a site is in that site's Bolt.
  if (isField && subject.impliedBySite)
    return find({ boltId: (await resolveTarget(context, siteSubject)).boltId });
  const inBolt = async (bolt: string): Promise<Row[]> => {
    const { id: boltId } = await lookUp(context, boltSubject, bolt);
    return (await find({ boltId })).filter((row) => (row as Values).boltId === boltId);
  };
  const named = textOf(context.given, 'bolt');
  if (named !== undefined) return inBolt(named);
  const found = await find({});
  const usual = found.length > 1 && (await fallback(context, 'bolt'));
  return usual ? inBolt(usual) : found;
}

/** Where a name is shared by design, as by a domain's old and new certificate. */
function likeliest<Row>(subject: Subject<Row>, rows: Row[], suits?: (row: Row) => boolean): Row[] {
  if (!subject.isInUse) return rows;
  const tests = [(row: Row) => suits?.(row), (row: Row) => subject.isInUse?.(row)];
  return tests.reduce((left, test) => (left.some(test) ? left.filter(test) : left), rows);
}

export async function lookUp<Row>(
  context: CommandContext,
  subject: Subject<Row>,
  reference: string,
  { suits, isField = false }: { suits?: (row: Row) => boolean; isField?: boolean } = {},
): Promise<Row> {
  const rows = likeliest(subject, await candidates(context, subject, reference, isField), suits);
  const [first] = rows;
  if (first === undefined)
    throw new NoMatchError(
      reference ? `No ${subject.noun} matches "${reference}".` : `The site has no ${subject.noun}.`,
    );
  if (rows.length === 1) return first;
  const lines = rows.map((row) => `  ${subject.idOf(row)}  ${subject.describe(row)}`);
  throw new UsageError(
    [
      `${reference ? `"${reference}" could be` : 'The site has'} more than one ${subject.noun}. Give its id:`,
      ...lines,
    ].join('\n'),
  );
}

export async function resolveTarget<Row>(
  context: CommandContext,
  subject: Subject<Row>,
  suits?: (row: Row) => boolean,
): Promise<Row> {
  const reference = subject.isOwn ? '' : await referenceTo(context, subject);
  if (reference !== undefined) return lookUp(context, subject, reference, { suits });
  if (subject.impliedBySite) {
    if (await referenceTo(context, siteSubject)) return lookUp(context, subject, '');
    throw new UsageError(`Name the ${subject.noun}, or its site with --site.`);
  }
  const name = flagName(subject.key);
  throw new UsageError(
    `Name the ${subject.noun} with --${name}, set PANEL_${name.toUpperCase()}, or run \`panel link\`.`,
  );
}
