import { conflict } from '../../core/api/errors.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { FULL, hasReached } from '../../core/rules/thresholds.ts';
import { allowancesOf } from '../bolts/allowances.ts';
import { getBolt, type BoltRecord } from '../bolts/queries.ts';
import { agentFor } from '../servers/agent-client.ts';
import type { Services } from '../services.ts';
import { recordSizes } from '../statistics/record.ts';
import { storageUsed } from '../statistics/storage.ts';
import { storageText } from './warnings.ts';

const PATIENCE = 20 * SECOND;

/** A machine that is away or slow leaves the last sizes. It sends the new ones when it has them. */
export async function measureAgain(services: Services, bolt: BoltRecord): Promise<void> {
  const sizes = await agentFor(services, { id: bolt.server_id })
    .call('measureBolt', { boltId: bolt.id }, AbortSignal.timeout(PATIENCE))
    .catch(() => undefined);
  if (sizes) await recordSizes(services, bolt.server_id, sizes);
}

/**
 * For whatever adds to a Bolt. One that seems full is measured again, so that freeing space helps at
 * once. That takes a while: call it outside any transaction or lease.
 */
export async function refuseIfStorageFull(services: Services, boltId: number): Promise<void> {
  const { db } = services;
  const bolt = await getBolt(db, boltId);
  const { storage: allowed } = await allowancesOf(db, bolt);
  if (!hasReached(FULL, await storageUsed(db, boltId), allowed)) return;
  await measureAgain(services, bolt);
  const used = await storageUsed(db, boltId);
  if (hasReached(FULL, used, allowed))
    throw conflict(
      `This Bolt's storage is full: it uses ${storageText(used)} of ${storageText(allowed)}. Delete files or databases, or get more storage.`,
    );
}
