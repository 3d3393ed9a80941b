import { parseJson } from '../../src/core/client/transport.ts';
import { store, stored, useStored } from './stored.ts';

/** A copy that this browser has started, until its last notification is dismissed. */
export interface FollowedCopy {
  readonly userId: number;
  readonly siteId: number;
  readonly jobId: number;
}

function parse(text: string | null): FollowedCopy[] {
  const copies = parseJson(text ?? '');
  return Array.isArray(copies) ? (copies as FollowedCopy[]) : [];
}

function save(copies: readonly FollowedCopy[]): void {
  store('copies', copies.length > 0 ? JSON.stringify(copies) : null);
}

/** A site has one notification, for its last copy. */
export function followCopy(userId: number, siteId: number, jobId: number): void {
  save([
    ...parse(stored('copies')).filter((copy) => copy.siteId !== siteId),
    { userId, siteId, jobId },
  ]);
}

export function forgetCopy(jobId: number): void {
  save(parse(stored('copies')).filter((copy) => copy.jobId !== jobId));
}

export function useFollowedCopies(userId: number): FollowedCopy[] {
  return parse(useStored('copies')).filter((copy) => copy.userId === userId);
}
