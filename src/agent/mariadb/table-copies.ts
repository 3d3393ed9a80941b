import type { Connection, RowDataPacket } from 'mysql2/promise';

// Tables are copied within the server, since a text dump rounds floats, leaves out history, and may
// not load again. This runs as root, so it is built from quoted names and never from a definition.

export interface Table {
  readonly name: string;
  readonly type: 'BASE TABLE' | 'SYSTEM VERSIONED' | 'SEQUENCE' | 'VIEW';
  readonly engine: string | null;
  readonly nextId: string | null;
}

interface KeyColumn {
  readonly name: string;
  readonly own: string;
  readonly parentSchema: string;
  readonly parent: string;
  readonly referenced: string;
  readonly rules: string;
}

/** Whatever a table is or holds, its copy may too. */
export const AS_IT_IS = `SET innodb_strict_mode = 0, check_constraint_checks = 0, time_zone = '+00:00',
  sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES', system_versioning_insert_history = 1,
  system_versioning_alter_history = KEEP`;

/** The driver's own placeholders would split a name at its dots. */
export function quoted(...names: string[]): string {
  return names.map((name) => `\`${name.replaceAll('`', '``')}\``).join('.');
}

async function rowsOf<Row>(sql: Connection, query: string, values: string[]): Promise<Row[]> {
  const [rows] = await sql.query<RowDataPacket[]>(query, values);
  return rows as Row[];
}

/** Views too, but no session's temporary tables. */
export function tablesIn(sql: Connection, schema: string): Promise<Table[]> {
  return rowsOf(
    sql,
    `SELECT table_name AS name, table_type AS type, engine, CAST(auto_increment AS CHAR) AS nextId
     FROM information_schema.tables WHERE table_schema = ? AND table_type NOT LIKE 'TEMPORARY%'`,
    [schema],
  );
}

async function foreignKeys(sql: Connection, from: string, table: string): Promise<string[]> {
  const columns = await rowsOf<KeyColumn>(
    sql,
    `SELECT k.constraint_name AS name, k.column_name AS own, k.referenced_table_schema AS parentSchema,
       k.referenced_table_name AS parent, k.referenced_column_name AS referenced,
       CONCAT('ON DELETE ', r.delete_rule, ' ON UPDATE ', r.update_rule) AS rules
     FROM information_schema.key_column_usage k
     JOIN information_schema.referential_constraints r USING (constraint_name)
     WHERE k.table_schema = ? AND k.table_name = ? AND r.constraint_schema = ? AND r.table_name = ?
       AND k.referenced_table_name IS NOT NULL ORDER BY k.ordinal_position`,
    [from, table, from, table],
  );
  const keys = new Map(columns.map((column) => [column.name, column]));
  return [...keys.values()].map(({ name, parentSchema, parent, rules }) => {
    const list = (side: 'own' | 'referenced'): string =>
      columns.flatMap((each) => (each.name === name ? quoted(each[side]) : [])).join();
    // Without a schema, it is the parent's copy.
    const target = parentSchema === from ? quoted(parent) : quoted(parentSchema, parent);
    // Spelled out, the default would be stored as NO ACTION.
    const actions = rules.replace(/ON \w+ RESTRICT/g, '');
    return `ADD CONSTRAINT ${quoted(name)} FOREIGN KEY (${list('own')}) REFERENCES ${target} (${list('referenced')}) ${actions}`;
  });
}

/** An index that was made for a foreign key gives way to the next one's, unless it has been named. */
async function nameIndexes(sql: Connection, schema: string, table: string): Promise<void> {
  const indexes = await rowsOf<{ name: string }>(
    sql,
    `SELECT DISTINCT index_name AS name FROM information_schema.statistics
     WHERE table_schema = ? AND table_name = ? AND non_unique`,
    [schema, table],
  );
  const renames = indexes.map(({ name }) => `RENAME INDEX ${quoted(name)} TO ${quoted(name)}`);
  await sql.query(`ALTER TABLE ${quoted(schema, table)} ${renames.join()}`);
}

/** LIKE leaves out the foreign keys and the next id. */
async function createCopy(sql: Connection, from: string, to: string, table: Table): Promise<void> {
  const copy = quoted(to, table.name);
  await sql.query(`CREATE TABLE ${copy} LIKE ${quoted(from, table.name)}`);
  const changes = await foreignKeys(sql, from, table.name);
  if (changes.length > 0) await nameIndexes(sql, to, table.name);
  if (table.nextId) changes.push(`AUTO_INCREMENT = ${BigInt(table.nextId)}`);
  if (changes.length > 0) await sql.query(`ALTER TABLE ${copy} ${changes.join()}`);
}

/** Those that are stored and not computed, with the invisible ones and those that date history. */
export async function storedColumns(
  sql: Connection,
  from: string,
  { name, type }: Table,
): Promise<{ name: string; type: string }[]> {
  const columns = await rowsOf<{ name: string; formula: string | null; dataType: string }>(
    sql,
    `SELECT column_name AS name, generation_expression AS formula, data_type AS dataType
     FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position`,
    [from, name],
  );
  // MariaDB would copy its history as current rows, and report nothing.
  if (columns.some(({ formula, dataType }) => formula === 'ROW START' && dataType === 'bigint'))
    throw new Error(`The table ${name} is versioned by transaction id, so it cannot be copied.`);
  const stored = columns.filter(({ formula }) => !formula || /^ROW (START|END)$/.test(formula));
  const hasHiddenDates = type === 'SYSTEM VERSIONED' && !stored.some(({ formula }) => formula);
  return [
    ...stored.map((column) => ({ name: column.name, type: column.dataType })),
    ...(hasHiddenDates ? ['row_start', 'row_end'] : []).map((name) => ({
      name,
      type: 'timestamp',
    })),
  ];
}

async function copyRows(sql: Connection, from: string, to: string, table: Table): Promise<void> {
  const columns = (await storedColumns(sql, from, table)).map(({ name }) => quoted(name)).join();
  const history = table.type === 'SYSTEM VERSIONED' ? 'FOR SYSTEM_TIME ALL' : '';
  await sql.query(
    `INSERT INTO ${quoted(to, table.name)} (${columns}) SELECT ${columns} FROM ${quoted(from, table.name)} ${history}`,
  );
}

/** Writers wait meanwhile, so that the copies are of one moment. */
export async function copyTables(sql: Connection, from: string, to: string): Promise<void> {
  await sql.query(AS_IT_IS);
  // Otherwise each row that is read takes a lock, and a large table runs out of them.
  await sql.query('SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED');
  const tables = (await tablesIn(sql, from)).filter(({ type }) => type !== 'VIEW');
  for (const table of tables) await createCopy(sql, from, to, table);
  // A merge table's rows are those of other tables.
  const filled = tables.filter(({ engine }) => engine !== 'MRG_MyISAM');
  if (filled.length === 0) return;
  const locks = filled.map(({ name }) => `${quoted(from, name)} READ, ${quoted(to, name)} WRITE`);
  await sql.query(`LOCK TABLES ${locks.join()}`);
  for (const table of filled) await copyRows(sql, from, to, table);
  await sql.query('UNLOCK TABLES');
  // A MyISAM table that is open in a crash counts as damaged.
  await sql.query(`FLUSH TABLES ${filled.map(({ name }) => quoted(to, name)).join()}`);
}

/** Each table is in one schema or the other at any moment, so this can be repeated. */
export async function moveTables(sql: Connection, from: string, to: string): Promise<void> {
  for (const { name } of await tablesIn(sql, from)) {
    await sql.query(`DROP TABLE IF EXISTS ${quoted(to, name)}`);
    await sql.query(`RENAME TABLE ${quoted(from, name)} TO ${quoted(to, name)}`);
  }
}
