import type { Expression } from 'kysely';
import { id } from '../../core/api/inputs.ts';
import type { Operation } from '../../core/api/operation.ts';
import { objectOf, type JsonObject } from '../../core/client/envelope.ts';
import { DAY } from '../../core/rules/dates.ts';
import { isActingForAnother, type Caller } from '../access/caller.ts';
import type { Db } from '../db/schema.ts';
import { timestamp, type Services } from '../services.ts';

const LONGEST_VALUE = 255;

interface Attempt {
  readonly op: Operation;
  readonly caller: Caller | undefined;
  readonly input: JsonObject;
  /** The record that the access rule loaded. */
  readonly target?: object;
  readonly status: number;
  readonly ip: string;
}

export function actorOf(caller: Caller | undefined): string {
  if (!caller) return 'anonymous';
  return caller.kind === 'person' ? caller.actor.email : `key of site ${caller.scope.siteId}`;
}

/** The input is as it was sent, valid or not, so its size is bounded here. */
function keptInput({ op, input }: Attempt): string {
  const shorten = (value: unknown): unknown =>
    typeof value === 'object' || JSON.stringify(value).length > LONGEST_VALUE
      ? '(too long)'
      : value;
  const kept = Object.entries(input)
    .filter(([name]) => !op.secrets?.includes(name))
    .map(([name, value]) => [name, shorten(value)]);
  return JSON.stringify(Object.fromEntries(kept));
}

interface Subject {
  readonly site_id: number | null;
  readonly customer_id: Expression<number> | number | null;
}

/** The site and the customer that it was done to, by its record or else by its input. */
function subjectOf(db: Db, { op, input, target }: Attempt): Subject {
  const record = objectOf(target);
  const idIn = (value: unknown): number | null => id.safeParse(value).data ?? null;
  const userId = op.id.startsWith('users.') ? idIn(input.userId) : null;
  return {
    site_id: idIn(record.site_id ?? input.siteId ?? (op.access.for === 'site' && record.id)),
    customer_id: userId
      ? db.selectFrom('users').select('customer_id').where('id', '=', userId).$asScalar()
      : idIn(record.customer_id ?? input.customerId),
  };
}

export async function forgetOldAudit(services: Services): Promise<void> {
  const { auditDays } = services.settings;
  if (auditDays === 0) return;
  const before = timestamp(services, -auditDays * DAY);
  await services.db.deleteFrom('audit_entries').where('created_at', '<', before).execute();
}

/** Never fails the request: by now its change has been made or refused. */
export async function recordAudit(services: Services, attempt: Attempt): Promise<void> {
  const { op, caller, status, ip } = attempt;
  if (op.danger === 'read' || op.unaudited) return;
  // Past a rate limit, a stranger could otherwise fill the log.
  if (status === 429 || (!caller && status === 422)) return;
  await services.db
    .insertInto('audit_entries')
    .values({
      created_at: timestamp(services),
      actor: actorOf(caller),
      user_id: caller?.kind === 'person' ? caller.actor.id : null,
      acting_for: caller && isActingForAnother(caller) ? caller.actsAs.customer_id : null,
      ...subjectOf(services.db, attempt),
      operation: op.id,
      status,
      input: keptInput(attempt),
      ip,
    })
    .execute()
    .catch((error: unknown) => services.log.error(`No audit entry for ${op.id}`, error));
}
