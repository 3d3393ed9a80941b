import { notFound } from '../../core/api/errors.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { messageOf } from '../../core/rules/text.ts';
import { AgentAwayError, AgentRefusal, DISK_FULL } from '../../host/operations.ts';
import { desiredMachine } from '../blocks/spec.ts';
import { desiredBolt } from '../bolts/spec.ts';
import { lacksRoom, PANEL_DISK_FULL } from '../db/interruptions.ts';
import { withLease } from '../db/leases.ts';
import type { Db } from '../db/schema.ts';
import { serially } from '../db/serially.ts';
import { desiredForward } from '../forwards/spec.ts';
import { agentFor } from '../servers/agent-client.ts';
import { checkServer } from '../servers/monitor.ts';
import { getServer } from '../servers/queries.ts';
import { timestamp, type Services } from '../services.ts';
import { desiredSite } from '../sites/spec.ts';
import {
  findState,
  leaseName,
  markStale,
  updateState,
  type DesiredKind,
  type Ref,
} from './records.ts';

const KINDS: Record<Ref['kind'], DesiredKind> = {
  site: desiredSite,
  bolt: desiredBolt,
  machine: desiredMachine,
  forward: desiredForward,
};
const AT_ONCE = 8;
const RETRY_PAUSE = 15 * SECOND;
const PAUSE_FOR_ROOM = 3 * SECOND;
/** The agent's words, and a tool's own if there was room again by the time that the agent looked. */
const SIGNS_OF_FULL_DISK = [DISK_FULL, 'No space left on device'];

/** Why a change is saved but not live. Undefined when it is live. */
export type Pending = string | undefined;

/** Sends the present revision, unless the machine has it. The caller holds the lease. */
async function push(services: Services, ref: Ref): Promise<void> {
  const { db } = services;
  const state = await findState(db, ref);
  if (!state || state.applied_revision >= state.revision) return;
  const server = await getServer(db, state.server_id);
  try {
    await KINDS[ref.kind].push(services, agentFor(services, server), ref.id, state.revision);
  } catch (error) {
    if (error instanceof AgentAwayError) await checkServer(services, server.id);
    throw error;
  }
  const live = { applied_revision: state.revision, before_image: null, refusal: null };
  await updateState(db, ref, live);
  if (server.status !== 'online') await checkServer(services, server.id);
}

export function pendingReason(error: unknown): Pending {
  if (error instanceof AgentAwayError) return error.message;
  if (lacksRoom(error)) return PANEL_DISK_FULL;
  throw error;
}

/** Brings back the records of `image` as a newer revision. */
function restore(
  { db }: Services,
  ref: Ref,
  image: unknown,
  state: { before_image: string | null; undone?: string },
): Promise<void> {
  return db.transaction().execute(async (trx) => {
    await KINDS[ref.kind].restore(trx, ref.id, image);
    await updateState(trx, ref, state, true);
  });
}

/**
 * The one way to change what a machine serves. The change, a new revision and a before-image are
 * committed together, and the agent is called afterwards. If it refuses, the change is undone and
 * this throws. If it is away, the change stays, pending, and the reconciler finishes it.
 */
export function changeLive(
  services: Services,
  ref: Ref,
  change: (trx: Db) => Promise<unknown>,
): Promise<Pending> {
  return withLease(services, leaseName(ref), async () => {
    const { image, earlier } = await services.db.transaction().execute(async (trx) => {
      const state = await findState(trx, ref);
      if (!state) throw notFound('Resource');
      const image = await KINDS[ref.kind].capture(trx, ref.id);
      await change(trx);
      // While earlier changes are pending, the image that is kept is the one that last served.
      const before_image = state.before_image ?? JSON.stringify(image);
      await updateState(trx, ref, { before_image, undone: null }, true);
      return { image, earlier: state.before_image };
    });
    try {
      return void (await push(services, ref));
    } catch (error) {
      if (!(error instanceof AgentRefusal)) return pendingReason(error);
      // With no room to undo it, it stays saved.
      return await restore(services, ref, image, { before_image: earlier }).then(
        () => Promise.reject(error),
        pendingReason,
      );
    }
  });
}

/**
 * Makes the machine match the records now, or throws. A pending change that the agent refuses is
 * undone. One that only lacks room, and a spec with nothing to go back to, are tried again later.
 */
export function makeLive(services: Services, ref: Ref): Promise<void> {
  return withLease(services, leaseName(ref), async () => {
    try {
      await push(services, ref);
    } catch (error) {
      const state = error instanceof AgentRefusal && (await findState(services.db, ref));
      if (!state) throw error;
      const { message } = error;
      const isFull = SIGNS_OF_FULL_DISK.some((sign) => message.includes(sign));
      if (state.before_image !== null && state.applied_revision > 0 && !isFull) {
        await restore(services, ref, JSON.parse(state.before_image), {
          before_image: null,
          undone: message,
        });
      } else {
        await updateState(services.db, ref, {
          refusal: message,
          retry_at: timestamp(services, isFull ? PAUSE_FOR_ROOM : RETRY_PAUSE),
        });
      }
      throw error;
    }
  });
}

/** An answer may have been lost, or the failure may have come after the spec was applied. */
async function isOnMachine(services: Services, ref: Ref): Promise<boolean> {
  const state = await findState(services.db, ref);
  if (!state) return false;
  const held = await agentFor(services, { id: state.server_id })
    .call('inventory', {})
    .catch(() => undefined);
  return (held?.[ref.kind][ref.id] ?? Infinity) <= state.revision;
}

/**
 * The first push of a new record. If it fails and the machine has nothing of it, `discard` runs and
 * this throws. That is under the lease, or the reconciler could put it there as its records go.
 */
export function launch(
  services: Services,
  ref: Ref,
  discard: (trx: Db) => Promise<void>,
): Promise<Pending> {
  return withLease(services, leaseName(ref), () =>
    push(services, ref)
      .then(() => undefined, pendingReason)
      .catch(async (error: unknown) => {
        if (await isOnMachine(services, ref)) return messageOf(error);
        await services.db.transaction().execute(discard);
        throw error;
      }),
  );
}

/**
 * For what must hold in any case, such as who may get in. `change` gives the sites that it touches.
 * It is never undone, and the agent applies access even when the rest of a site's spec fails.
 */
export function changeForGood(
  services: Services,
  change: (trx: Db) => Promise<number[]>,
): Promise<Pending> {
  return changeAllForGood(services, async (trx) =>
    (await change(trx)).map((id) => ({ kind: 'site', id })),
  );
}

/** The same for any kind of spec. */
export async function changeAllForGood(
  services: Services,
  change: (trx: Db) => Promise<Ref[]>,
): Promise<Pending> {
  // These hold no lease. One at a time, their checks stay true and they lock no rows crosswise.
  const waiting = await serially(services.db, 'changes for good', async (trx) => {
    const touched = await change(trx);
    for (const ref of touched) await markStale(trx, ref);
    return touched;
  });
  let pending: Pending;
  const work = async (): Promise<void> => {
    for (let ref = waiting.shift(); ref; ref = waiting.shift()) {
      await makeLive(services, ref).catch((error: unknown) => {
        pending = error instanceof AgentRefusal ? error.message : pendingReason(error);
      });
    }
  };
  // Side by side, so that one slow site does not keep the others open.
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return pending;
}
