import { ignoreLackOfRoom } from '../db/interruptions.ts';
import { agentFor } from '../servers/agent-client.ts';
import type { Services } from '../services.ts';
import type { DatabaseRecord } from './queries.ts';

/** Asks each machine. One that does not answer leaves the last sizes. */
export async function withFreshSizes(
  services: Services,
  databases: readonly DatabaseRecord[],
): Promise<DatabaseRecord[]> {
  const sizes = new Map<number, number>();
  for (const serverId of new Set(databases.map((database) => database.server_id))) {
    const there = databases.filter((database) => database.server_id === serverId);
    const names = there.map((database) => database.db_name);
    const measured = await agentFor(services, { id: serverId })
      .call('databaseSizes', { names })
      .catch(() => undefined);
    for (const { id, db_name, size } of there) {
      const fresh = measured?.[db_name];
      if (fresh === undefined || fresh === size) continue;
      sizes.set(id, fresh);
      await services.db
        .updateTable('databases')
        .set({ size: fresh })
        .where('id', '=', id)
        .execute()
        .catch(ignoreLackOfRoom);
    }
  }
  return databases.map((database) => ({
    ...database,
    size: sizes.get(database.id) ?? database.size,
  }));
}
