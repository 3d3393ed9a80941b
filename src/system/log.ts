export interface Log {
  info(message: string, fields?: Record<string, unknown>): void;
  error(message: string, error?: unknown): void;
}

/** JSON lines on standard error, which leaves standard output to `panel serve --json`. */
export function createLog(name: string): Log {
  const write = (level: string, message: string, fields?: Record<string, unknown>): void => {
    const entry = { time: new Date().toISOString(), level, name, message, ...fields };
    process.stderr.write(`${JSON.stringify(entry)}\n`);
  };
  return {
    info: (message, fields) => write('info', message, fields),
    error: (message, error) =>
      write('error', message, { error: error instanceof Error ? error.stack : error }),
  };
}
