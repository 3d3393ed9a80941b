export const LOG_LEVELS = ['error', 'info', 'debug'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

type Fields = Record<string, unknown>;

export interface Log {
  /** For what happens all the time, such as requests. */
  debug(message: string, fields?: Fields): void;
  info(message: string, fields?: Fields): void;
  error(message: string, error?: unknown, fields?: Fields): void;
}

/** JSON lines on standard error, which leaves standard output to `panel serve --json`. */
export function createLog(name: string, finest: LogLevel = 'info'): Log {
  const write = (level: LogLevel, message: string, fields?: Fields): void => {
    if (LOG_LEVELS.indexOf(level) > LOG_LEVELS.indexOf(finest)) return;
    const entry = { time: new Date().toISOString(), level, name, message, ...fields };
    process.stderr.write(`${JSON.stringify(entry)}\n`);
  };
  return {
    debug: (message, fields) => write('debug', message, fields),
    info: (message, fields) => write('info', message, fields),
    error: (message, error, fields) =>
      write('error', message, { ...fields, error: error instanceof Error ? error.stack : error }),
  };
}

/** Every line of the log that this gives has these fields too. */
export function logWith(log: Log, always: Fields): Log {
  return {
    debug: (message, fields) => log.debug(message, { ...always, ...fields }),
    info: (message, fields) => log.info(message, { ...always, ...fields }),
    error: (message, error, fields) => log.error(message, error, { ...always, ...fields }),
  };
}

/** For a command whose faults reach the operator as its error. */
export const QUIET: Log = { debug: () => undefined, info: () => undefined, error: () => undefined };
