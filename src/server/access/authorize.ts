import * as z from 'zod';
import { ApiError, conflict, ERROR_CODES, forbidden, notFound } from '../../core/api/errors.ts';
import { id, parseInput } from '../../core/api/inputs.ts';
import { pathParameters, type Operation } from '../../core/api/operation.ts';
import { objectOf, type JsonObject } from '../../core/client/envelope.ts';
import { BLOCKED_TEXTS } from '../../core/client/error-text.ts';
import { MFA_SETUP_NEEDED, NOT_WHILE_ACTING } from '../../core/rules/accounts.ts';
import { BILLING_IS_OFF } from '../../core/rules/billing.ts';
import type { Permission } from '../../core/rules/permissions.ts';
import { admits } from '../../core/rules/roles.ts';
import { needsMfaSetup } from '../auth/mfa-required.ts';
import { findBackup, type BackupRecord } from '../backups/queries.ts';
import { findInvoice, invoicePlace, type InvoiceRow } from '../billing/books.ts';
import { boltPlace, findBolt, refuseIfArchived, type BoltRecord } from '../bolts/queries.ts';
import { findOrder, orderPermissions, type OrderRecord } from '../cdn/queries.ts';
import { findCertificate, type CertificateRecord } from '../certificates/queries.ts';
import { findCronjob, type CronjobRecord } from '../cronjobs/queries.ts';
import {
  databasePermissions,
  databasePlace,
  findDatabaseRecord,
  type DatabaseRecord,
} from '../databases/queries.ts';
import type { Db } from '../db/schema.ts';
import { domainIdOf, findDomain, type DomainRecord } from '../domains/queries.ts';
import { findJob, jobPlace, type JobRecord } from '../jobs/queries.ts';
import { lockedError } from '../lockdowns/locked.ts';
import { refuseIfMoving } from '../relocation/guards.ts';
import type { Services } from '../services.ts';
import { findSite, sitePlace, type SiteRecord } from '../sites/queries.ts';
import { isActingForAnother, type Caller, type Person } from './caller.ts';
import {
  permissionsAt,
  placeOfSitePart,
  refuseIfFrozen,
  refuseIfLockedOut,
  type Place,
} from './scope.ts';

export interface Targets {
  readonly bolt: BoltRecord;
  readonly site: SiteRecord;
  readonly domain: DomainRecord;
  readonly certificate: CertificateRecord;
  readonly order: OrderRecord;
  readonly cronjob: CronjobRecord;
  readonly database: DatabaseRecord;
  readonly backup: BackupRecord;
  readonly job: JobRecord;
  readonly invoice: InvoiceRow;
}

interface Reached<Target> {
  readonly target: Target;
  readonly permissions: readonly Permission[];
}

/** Without `toSee`, any permission at its place shows the record. */
function reaching<Target>(
  noun: string,
  find: (db: Db, id: number) => Promise<Target | undefined>,
  placeOf: (target: Target) => Place,
  toSee?: Permission,
) {
  return async (db: Db, caller: Caller, id: number): Promise<Reached<Target>> => {
    const target = await find(db, id);
    if (target) refuseIfLockedOut(caller, placeOf(target));
    const permissions = target ? permissionsAt(caller, placeOf(target)) : [];
    if (!target || !permissions.some((held) => held === (toSee ?? held))) throw notFound(noun);
    refuseIfFrozen(caller, placeOf(target).boltId);
    return { target, permissions };
  };
}

async function reachDatabase(db: Db, caller: Caller, id: number): Promise<Reached<DatabaseRecord>> {
  const target = await findDatabaseRecord(db, id);
  const permissions = target ? databasePermissions(caller, target) : [];
  if (!target || permissions.length === 0) throw notFound('Database');
  refuseIfLockedOut(caller, databasePlace(target));
  refuseIfFrozen(caller, target.bolt_id);
  return { target, permissions };
}

async function reachOrder(db: Db, caller: Caller, id: number): Promise<Reached<OrderRecord>> {
  const target = await findOrder(db, id);
  const permissions = target ? orderPermissions(caller, target) : [];
  if (!target || !permissions.includes('site.read')) throw notFound('Order');
  for (const { bolt_id } of target.entries) refuseIfFrozen(caller, bolt_id);
  return { target, permissions };
}

/** The only way to a record by its id. One that the caller may not see is not found. */
export const reach = {
  bolt: reaching('Bolt', findBolt, boltPlace),
  site: reaching('Site', findSite, sitePlace, 'site.read'),
  domain: reaching<DomainRecord>('Domain', findDomain, placeOfSitePart, 'site.read'),
  certificate: reaching<CertificateRecord>(
    'Certificate',
    findCertificate,
    placeOfSitePart,
    'site.read',
  ),
  cronjob: reaching<CronjobRecord>('Cronjob', findCronjob, placeOfSitePart, 'site.read'),
  backup: reaching<BackupRecord>('Backup', findBackup, placeOfSitePart, 'site.logs'),
  database: reachDatabase,
  order: reachOrder,
  invoice: reaching('Invoice', findInvoice, invoicePlace, 'billing.read'),
  job: reaching('Job', findJob, jobPlace, 'job.read'),
};

function checkPerson(op: Operation, caller: Caller): void {
  const { access } = op;
  if (caller.kind !== 'person' || caller.scope.boltId !== null) {
    throw forbidden('This key or token is limited to one Bolt or site.');
  }
  if (access.for === 'admin' && !admits('admin', caller.actor.role)) {
    throw forbidden('This is for admins only.');
  }
  if (access.for === 'account' && access.inPerson && isActingForAnother(caller)) {
    throw forbidden(NOT_WHILE_ACTING);
  }
}

export function checkPermissions(
  held: readonly Permission[],
  needed: readonly (Permission | false)[],
): void {
  const missing = needed.find((permission) => permission && !held.includes(permission));
  if (missing === 'staff') throw forbidden('Only staff can choose that.');
  if (missing) throw forbidden(`Your role or token lacks the permission ${missing}.`);
}

/** What is open before setup is open for one's own account alone. */
function checkSetup(services: Services, op: Operation, person: Person): void {
  const { actor, credential } = person;
  if (op.beforeSetup && !isActingForAnother(person)) return;
  if (actor.signup_state === 'manual_verification_needed')
    throw forbidden('The account waits for staff to verify it.');
  if (actor.signup_state !== 'signup_complete')
    throw forbidden('Finish signing up first, with `panel account setup` or in the web panel.');
  if (credential.kind === 'session' && needsMfaSetup(services, actor))
    throw forbidden(MFA_SETUP_NEEDED);
}

/** A frozen Bolt can still be read and paid for. For any other operation, `reach` refuses all that is in it. */
export function callerFor(op: Operation, caller: Caller): Caller {
  return op.danger === 'read' || op.whileUnpaid ? { ...caller, frozenBolts: [] } : caller;
}

/** Whether the caller's own account may do anything at all. */
export function checkAccount(services: Services, op: Operation, caller: Caller): void {
  if (caller.locked && !op.inLockdown) throw lockedError();
  if (op.billing && !services.settings.billing) throw conflict(BILLING_IS_OFF);
  if (caller.kind !== 'person' || caller.locked) return;
  // Setting up MFA must stay open, or one who has to could never reach the invoices.
  if (caller.unpaidInvoices > 0 && !op.whileUnpaid && !op.beforeSetup) {
    const code = ERROR_CODES.unpaidInvoices;
    throw new ApiError(403, BLOCKED_TEXTS[code], { code });
  }
  checkSetup(services, op, caller);
}

function checkWritable(op: Operation, caller: Caller): void {
  if (caller.scope.readOnly && op.danger !== 'read') throw forbidden('This token is read-only.');
}

/** A path that holds no id where one belongs names nothing. */
function checkPath(op: Operation, raw: JsonObject): void {
  const isValid = (name: string): boolean =>
    (op.input.shape[name] as z.ZodType).safeParse(raw[name]).success;
  if (!pathParameters(op).every(isValid)) throw notFound('Resource');
}

/** A record is found only below its own site and Bolt. */
function checkParents(op: Operation, raw: JsonObject, target: object): void {
  for (const [member, column] of Object.entries({ siteId: 'site_id', boltId: 'bolt_id' })) {
    const own = objectOf(target)[column];
    if (pathParameters(op).includes(member) && own !== undefined && own !== Number(raw[member]))
      throw notFound('Resource');
  }
}

function boltIdOf({ access }: Operation, target: Targets[keyof Targets]): number | null {
  if (access.for === 'bolt') return target.id;
  return 'bolt_id' in target ? target.bolt_id : null;
}

/** A restored Bolt must be as it was left. A removal that has failed may still be finished. */
async function checkArchive(db: Db, op: Operation, target: Targets[keyof Targets]): Promise<void> {
  if (
    op.danger === 'read' ||
    op.inArchive ||
    op.access.for === 'invoice' ||
    ('removes' in target && target.removes)
  )
    return;
  const boltId = boltIdOf(op, target);
  if (boltId) await refuseIfArchived(db, boltId);
}

export interface Admitted {
  readonly input: JsonObject;
  readonly target?: Targets[keyof Targets];
}

/** Checks the operation's access rule, then its input. Every request passes through here. */
export async function admit(
  db: Db,
  op: Operation,
  caller: Caller | undefined,
  raw: JsonObject,
): Promise<Admitted> {
  const { access } = op;
  if (access.for === 'anyone') return { input: parseInput(op.input, raw) };
  if (!caller) throw forbidden();
  checkPath(op, raw);
  if (!('needs' in access)) {
    if (access.for !== 'caller') checkPerson(op, caller);
    checkWritable(op, caller);
    return { input: parseInput(op.input, raw) };
  }
  if (caller.kind === 'site-key' && access.for === 'site') raw.siteId ??= caller.scope.siteId;
  if (access.for === 'domain' && pathParameters(op).includes('domain'))
    raw.domainId = await domainIdOf(db, String(raw.domain));
  const key = `${access.for}Id`;
  const recordId = parseInput(z.object({ [key]: id }), raw)[key] ?? 0;
  const { target, permissions } = await reach[access.for](db, caller, recordId);
  checkParents(op, raw, target);
  checkWritable(op, caller);
  checkPermissions(permissions, [access.needs]);
  const input = parseInput(op.input, raw);
  checkPermissions(permissions, access.alsoNeeds?.(input as never) ?? []);

  await checkArchive(db, op, target);
  await refuseIfMoving(db, op, boltIdOf(op, target));
  return { input, target };
}
