import { createHmac } from 'node:crypto';
import type { BackupRepository } from '../../host/backups.ts';
import type { Services } from '../services.ts';

/** A restored platform may give a Bolt's id out again, so the id alone would not do. */
export function repositoryLabel(bolt: { id: number; created_at: string }): string {
  return `${bolt.id} ${bolt.created_at}`;
}

/**
 * Each Bolt has a repository and a password of its own, so that a machine can read only its own
 * Bolts' backups. Both are derived, so the platform's key opens those that came after its last backup.
 */
export function repositoryOf(
  { settings }: Pick<Services, 'settings'>,
  label: string,
): BackupRepository {
  const derive = (use: string): string =>
    createHmac('sha256', settings.secretKey).update(`backup ${use} ${label}`).digest('hex');
  return {
    name: `bolt-${parseInt(label)}-${derive('name').slice(0, 12)}`,
    password: derive('password'),
  };
}
