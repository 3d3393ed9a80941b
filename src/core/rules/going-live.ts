import type { ChecklistStep } from '../api/going-live.ts';
import type { Site } from '../api/sites.ts';

export function holdNotice({ onHold }: Pick<Site, 'onHold'>): string | null {
  return onHold
    ? 'This site is on hold until it goes live: its cron does not run, and its mail is held.'
    : null;
}

/** A staging site is meant to have one, so only a live site's password is worth a notice. */
export function passwordNotice({
  lockUser,
  state,
}: Pick<Site, 'lockUser' | 'state'>): string | null {
  return lockUser !== null && state === 'production' ? 'Visitors are asked for a password.' : null;
}

export const STEP_LABELS: Record<ChecklistStep['name'], string> = {
  preview: 'Preview',
  domain: 'Domain',
  certificate: 'Certificate',
  dns: 'DNS',
};
