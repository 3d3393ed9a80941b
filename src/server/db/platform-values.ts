import type { Db } from './schema.ts';

export async function setPlatformValue(db: Db, name: string, value: string): Promise<void> {
  await db
    .insertInto('platform_values')
    .values({ name, value })
    .onConflict((known) => known.column('name').doUpdateSet({ value }))
    .execute();
}

export async function readPlatformValue(db: Db, name: string): Promise<string | undefined> {
  const query = db.selectFrom('platform_values').select('value').where('name', '=', name);
  return (await query.executeTakeFirst())?.value;
}

/** A value that is made once for the whole installation. Of two makers at once, one wins. */
export async function platformValue(
  db: Db,
  name: string,
  make: () => Promise<string> | string,
): Promise<string> {
  const kept = await readPlatformValue(db, name);
  if (kept !== undefined) return kept;
  await db
    .insertInto('platform_values')
    .values({ name, value: await make() })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return platformValue(db, name, make);
}
