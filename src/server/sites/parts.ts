import { sql } from 'kysely';
import type { Db, RowOf } from '../db/schema.ts';

/** The tables whose rows belong to one site, and are part of its spec. */
type PartTable = UndoneTable | 'site_ip_blocks' | 'exempt_paths' | 'country_lists' | 'site_modules';

type UndoneTable =
  'cronjobs' | 'site_variables' | 'site_addons' | 'firewall_modes' | 'firewall_exceptions';

export function partsOf<Table extends PartTable>(
  db: Db,
  table: Table,
  siteId: number,
): Promise<RowOf<Table>[]> {
  return sql<RowOf<Table>>`select * from ${sql.table(table)} where site_id = ${siteId} order by id`
    .execute(db)
    .then(({ rows }) => rows);
}

/** Brings back these rows, and no others. Those that stay keep what hangs on them. */
export async function restoreParts(
  db: Db,
  table: UndoneTable,
  siteId: number,
  rows: readonly RowOf<UndoneTable>[],
): Promise<void> {
  await db
    .deleteFrom(table)
    .where('site_id', '=', siteId)
    .where('id', 'not in', [0, ...rows.map(({ id }) => id)])
    .execute();
  for (const row of rows) {
    await db
      .insertInto(table)
      .values(row)
      .onConflict((same) => same.column('id').doUpdateSet(row))
      .execute();
  }
}
