import { api } from '../../src/core/api/registry.ts';
import { forwardDomainsOf, selectForwards } from '../../src/server/forwards/queries.ts';
import { timestamp } from '../../src/server/services.ts';
import { unique } from './people.ts';
import { asAdmin } from './staff.ts';

/** The records that a move leaves, as if the site had come from a new server. */
export async function recordForward(server, site) {
  const { services } = server;
  const { id: serverId } = await asAdmin(server)(api.servers.create, {
    hostname: `${unique('web')}.example.com`,
  });
  const created_at = timestamp(services);
  const departure = await services.db
    .insertInto('departures')
    .values({ bolt_id: site.boltId, server_id: serverId, is_drained: 0, created_at })
    .returning('id')
    .executeTakeFirst();
  await forwardDomainsOf(services, departure.id, site.id);
  const forwards = selectForwards(services.db).where('departure_id', '=', departure.id);
  return { serverId, forwardId: (await forwards.executeTakeFirst()).id };
}
