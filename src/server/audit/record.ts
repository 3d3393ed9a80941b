import type { Operation } from '../../core/api/operation.ts';
import type { JsonObject } from '../../core/client/envelope.ts';
import { isActingForAnother, type Caller } from '../access/caller.ts';
import { timestamp, type Services } from '../services.ts';

const LONGEST_VALUE = 255;

interface Attempt {
  readonly op: Operation;
  readonly caller: Caller | undefined;
  readonly input: JsonObject;
  readonly status: number;
  readonly ip: string;
}

function actorOf(caller: Caller | undefined): string {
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
      operation: op.id,
      status,
      input: keptInput(attempt),
      ip,
    })
    .execute()
    .catch((error: unknown) => services.log.error(`No audit entry for ${op.id}`, error));
}
