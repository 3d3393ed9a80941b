import { z } from 'zod';
import { messageOf } from '../core/rules/text.ts';
import { errorCode } from '../system/files.ts';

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
  if (code === 'ENOSPC' || code === 'EDQUOT') return "The server's disk is full.";
  const { syscall } = error as NodeJS.ErrnoException;
  return syscall ? `The server could not use its own files (${code}).` : messageOf(error);
}
