import type { serversApi } from '../../core/api/servers.ts';
import { locationName } from '../catalogue/offers.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { Handlers } from '../http/handler.ts';

export const serverHandlers: Handlers<typeof serversApi> = {
  list(input, { db, settings }) {
    const query = db
      .selectFrom('servers')
      .selectAll()
      .select(({ selectFrom, fn }) =>
        selectFrom('bolts')
          .select(fn.countAll().as('count'))
          .whereRef('bolts.server_id', '=', 'servers.id')
          .as('bolt_count'),
      )
      .where(contains(input.q, 'hostname', 'location'))
      .orderBy('id');
    return pageOf(query, input, (rows) =>
      rows.map((row) => ({
        ...row,
        locationName: locationName(settings, row.location),
        notice: row.remedy,
        phpVersion: row.php_version,
        isLegacy: row.is_legacy === 1,
        dedicated: row.dedicated === 1,
        boltCount: Number(row.bolt_count),
      })),
    );
  },
};
