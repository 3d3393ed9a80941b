import { conflict } from '../../core/api/errors.ts';
import type { FirewallEvent } from '../../core/api/firewall.ts';
import { FIREWALL_LIMITS } from '../../core/rules/firewall.ts';
import { permissionsAt } from '../access/scope.ts';
import type { Db, RowOf } from '../db/schema.ts';
import type { Call } from '../http/handler.ts';
import { timestamp } from '../services.ts';
import { partsOf } from '../sites/parts.ts';
import { sitePlace } from '../sites/queries.ts';
import type { EventRecord } from './queries.ts';

function rulesOf({ rules }: EventRecord): FirewallEvent['rules'] {
  return JSON.parse(rules) as FirewallEvent['rules'];
}

function rulesInForce(
  event: EventRecord,
  exceptions: readonly RowOf<'firewall_exceptions'>[],
): FirewallEvent['rules'] {
  const here = exceptions.filter(
    ({ domain_id, path }) => domain_id === event.domain_id && path === event.path,
  );
  return rulesOf(event).filter(({ id }) => !here.some(({ rule }) => rule === id));
}

export async function eventPresenter({
  db,
  caller,
  target,
}: Call<'site'>): Promise<(row: EventRecord) => FirewallEvent> {
  const exceptions = await partsOf(db, 'firewall_exceptions', target.id);
  const permissions = permissionsAt(caller, sitePlace(target));
  return (row) => {
    const { id, domain, outcome, address, method, path, count } = row;
    return {
      ...{ id, domain, outcome, address, method, path, count, permissions },
      rules: rulesOf(row),
      isExactPath: row.is_exact_path === 1,
      isAllowed: rulesInForce(row, exceptions).length === 0,
      createdAt: row.created_at,
      environmentId: target.id,
    };
  };
}

/** Makes an exception for each of the event's rules that has none. */
export async function addExceptions(
  call: Call<'site'>,
  trx: Db,
  event: EventRecord,
): Promise<void> {
  const { site_id, domain_id, path } = event;
  const known = await partsOf(trx, 'firewall_exceptions', site_id);
  const rules = rulesInForce(event, known);
  const most = FIREWALL_LIMITS.exceptionsPerDomain;
  if (known.filter((row) => row.domain_id === domain_id).length + rules.length > most)
    throw conflict(`A domain can have at most ${most} exceptions. Remove some first.`);
  const { caller } = call;
  const created_by = caller.kind === 'person' ? caller.actor.email : "the site's key";
  const made = { created_at: timestamp(call), created_by };
  for (const { id: rule, message } of rules)
    await trx
      .insertInto('firewall_exceptions')
      .values({ site_id, domain_id, path, rule, message, ...made })
      .execute();
}
