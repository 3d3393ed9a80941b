import { statfsSync } from 'node:fs';
import * as z from 'zod';
import { messageOf } from '../core/rules/text.ts';
import { MEBIBYTE } from '../core/rules/units.ts';
import { DISK_FULL } from '../host/operations.ts';
import { errorCode } from '../system/files.ts';
import type { Layout } from './layout.ts';

/** A program that ran out of room may have removed its own files since. */
const LEAST_ROOM = 16 * MEBIBYTE;

/** A failure that the customer's own code or data causes. It is theirs to read, and no news for the operator's log. */
export class CustomerFault extends Error {}

/** For a sentence about a site's command. The kernel kills one that takes too much memory. */
export function exitText(code: number): string {
  return `exited with code ${code}${code === 137 ? ', as when the site runs out of memory' : ''}`;
}

/** The reason reaches customers, so the system's errors, which name our paths, are put in words. */
export function reasonFor(error: unknown): string {
  if (error instanceof z.ZodError) return `The request is not valid: ${z.prettifyError(error)}`;
  const code = errorCode(error);
  if (code === 'ENOSPC' || code === 'EDQUOT') return DISK_FULL;
  const { syscall } = error as NodeJS.ErrnoException;
  return syscall ? `The server could not use its own files (${code}).` : messageOf(error);
}

function isFull(folder: string): boolean {
  try {
    const { bavail, bsize } = statfsSync(folder);
    return bavail * bsize < LEAST_ROOM;
  } catch {
    return false;
  }
}

/** Daemons and tools fail on a full disk in words of their own, which often do not name it. */
export function withDiskState(reason: string, { state, sites, database }: Layout): string {
  const isUntold = !reason.includes(DISK_FULL) && [state, sites, database].some(isFull);
  return isUntold ? `${DISK_FULL} ${reason}` : reason;
}
