import { errorCode } from '../../system/files.ts';
import type { Log } from '../../system/log.ts';

/** The work has not failed. It is to be left as it is, and is taken up again later or elsewhere. */
export class Interruption extends Error {}

export class DatabaseAwayError extends Interruption {
  constructor(
    reason: string,
    /** PostgreSQL itself has refused the login or the database's name, so waiting will not help. */
    readonly isRefusal = false,
  ) {
    super(`PostgreSQL cannot be used: ${reason}`);
  }
}

export class LeaseLostError extends Interruption {
  constructor() {
    super('This process has lost its lease.');
  }
}

/** SQLite's, for its file and for the index of its log, and PostgreSQL's. */
const NO_ROOM = ['SQLITE_FULL', 'SQLITE_IOERR_SHMSIZE', '53100'];

export const PANEL_DISK_FULL = "The panel's disk is full.";

/** The database had no room for a write. The same write succeeds once there is some. */
export function lacksRoom(error: unknown): boolean {
  return NO_ROOM.includes(errorCode(error) ?? '');
}

/** To catch the failure of a write that its request can do without. */
export function ignoreLackOfRoom(error: unknown): void {
  if (!lacksRoom(error)) throw error;
}

/** An interruption is logged once where it is noticed, and not by all that it stops. */
export function withoutInterruptions(log: Log): Log {
  return {
    ...log,
    error(message, error, fields) {
      if (!(error instanceof Interruption)) log.error(message, error, fields);
    },
  };
}
