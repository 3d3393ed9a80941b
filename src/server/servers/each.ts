import { hasStatus } from '../../core/api/errors.ts';
import { AgentAwayError } from '../../host/operations.ts';
import type { ServerRecord } from './queries.ts';

const AT_ONCE = 32;

/** Side by side, so that a slow machine holds up no other. The first failure is thrown at the end. */
export async function forEachServer(
  servers: readonly ServerRecord[],
  task: (server: ServerRecord) => Promise<unknown>,
): Promise<void> {
  const waiting = [...servers];
  const failures: unknown[] = [];
  const work = async (): Promise<void> => {
    for (let server = waiting.shift(); server; server = waiting.shift()) {
      await task(server).catch((error: unknown) => {
        // Staff may have deleted the server since it was listed.
        if (!(error instanceof AgentAwayError) && !hasStatus(error, 404)) failures.push(error);
      });
    }
  };
  await Promise.all(Array.from({ length: Math.min(AT_ONCE, waiting.length) }, work));
  if (failures.length > 0) throw failures[0];
}
