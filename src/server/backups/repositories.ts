import { createHmac } from 'node:crypto';
import type { BackupRepository } from '../../host/backups.ts';
import { getBolt } from '../bolts/queries.ts';
import type { Services } from '../services.ts';

/**
 * Each Bolt has a repository and a password of its own, so that a machine can read only its own
 * Bolts' backups. Both are derived, so the platform's key opens those that came after its last backup.
 */
export async function repositoryOf(
  { db, settings }: Services,
  boltId: number,
): Promise<BackupRepository> {
  // A restored platform may give an id out again, so the id alone would not do.
  const { created_at } = await getBolt(db, boltId);
  const derive = (use: string): string =>
    createHmac('sha256', settings.secretKey)
      .update(`backup ${use} ${boltId} ${created_at}`)
      .digest('hex');
  return { name: `bolt-${boltId}-${derive('name').slice(0, 12)}`, password: derive('password') };
}
