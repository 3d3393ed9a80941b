import type { Bolt } from '../api/bolts.ts';
import { beingDeleted } from '../api/errors.ts';
import { formatDate, formatDateTime } from './dates.ts';

export function whyBoltDeleted({ status }: Bolt): string | undefined {
  return status === 'archived' || status === 'deleting' ? beingDeleted('Bolt') : undefined;
}

export function deletionNotice({ name, deleteAt, eraseAt }: Bolt): string | null {
  if (eraseAt) return `It can be restored until ${formatDateTime(eraseAt)} UTC.`;
  return deleteAt && `${name} will be deleted on ${formatDate(deleteAt)}.`;
}
