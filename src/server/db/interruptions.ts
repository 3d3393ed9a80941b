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

/** An interruption is logged once where it is noticed, and not by all that it stops. */
export function withoutInterruptions(log: Log): Log {
  return {
    ...log,
    error(message, error, fields) {
      if (!(error instanceof Interruption)) log.error(message, error, fields);
    },
  };
}
