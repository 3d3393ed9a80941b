import { sql, type Updateable } from 'kysely';
import type { Db, RowOf, Tables } from '../db/schema.ts';
import type { AgentClient } from '../servers/agent-client.ts';
import type { Services } from '../services.ts';

export type DesiredState = RowOf<'desired_states'>;

/** A site, a Bolt or a server's own settings, as something that a machine must match. */
export interface Ref {
  readonly kind: DesiredState['kind'];
  readonly id: number;
}

/** How one kind of record becomes a spec, and how a change to it is taken back. */
export interface DesiredKind<Image = unknown> {
  /** The part of the records that a change can touch, as JSON. */
  capture(db: Db, id: number): Promise<Image>;
  restore(db: Db, id: number, image: Image): Promise<void>;
  push(services: Services, agent: AgentClient, id: number, revision: number): Promise<unknown>;
}

export function leaseName({ kind, id }: Ref): string {
  return `spec of ${kind} ${id}`;
}

export function findState(db: Db, { kind, id }: Ref): Promise<DesiredState | undefined> {
  const states = db.selectFrom('desired_states').selectAll();
  return states.where('kind', '=', kind).where('record_id', '=', id).executeTakeFirst();
}

export async function updateState(
  db: Db,
  { kind, id }: Ref,
  values: Updateable<Tables['desired_states']>,
  newRevision = false,
): Promise<void> {
  await db
    .updateTable('desired_states')
    .set({ ...values, ...(newRevision && { revision: sql<number>`revision + 1`, retry_at: null }) })
    .where('kind', '=', kind)
    .where('record_id', '=', id)
    .execute();
}

/** Has the reconciler send the spec again. */
export function markStale(db: Db, ref: Ref): Promise<void> {
  return updateState(db, ref, {}, true);
}

/** Call in the transaction that creates the record. */
export async function track(db: Db, { kind, id }: Ref, server_id: number): Promise<void> {
  const state = { kind, record_id: id, server_id, revision: 1, applied_revision: 0 };
  await db.insertInto('desired_states').values(state).execute();
}

export async function untrack(db: Db, { kind, id }: Ref): Promise<void> {
  await db
    .deleteFrom('desired_states')
    .where('kind', '=', kind)
    .where('record_id', '=', id)
    .execute();
}
