import { sql } from 'kysely';
import { nameKey } from '../../../core/rules/text.ts';
import { forPostgres, sqliteIndex } from './025-search.ts';
import { addText, onPostgres, type AnyDb } from './builder.ts';

const USERS = { table: 'users', columns: ['name_key', 'email', 'mobile', 'company_key'] };

/** In JavaScript, since SQLite's lower() knows only ASCII. */
async function fillCompanies(db: AnyDb): Promise<void> {
  const { rows } = await sql<{ id: number; details: string }>`select id, details from customers
    where details is not null and is_provider = 0`.execute(db);
  for (const { id, details } of rows) {
    const { company } = JSON.parse(details) as { company?: string };
    if (company)
      await sql`update users set company_key = ${nameKey(company)} where customer_id = ${id}`.execute(
        db,
      );
  }
}

/** The company is repeated on its user, so that one index answers a search for either. */
export async function up(db: AnyDb): Promise<void> {
  await addText(db, 'users', 'company_key');
  await fillCompanies(db);
  const statements = onPostgres(db)
    ? ['drop index if exists users_search', ...forPostgres([USERS])]
    : [
        ...['insert', 'update', 'delete'].map((on) => `drop trigger users_search_users_${on}`),
        'drop table users_search',
        ...sqliteIndex(USERS),
      ];
  for (const statement of statements) await sql.raw(statement).execute(db);
}
