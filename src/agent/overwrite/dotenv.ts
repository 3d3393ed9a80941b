import { databaseName, type DatabaseSpec } from '../../host/specs.ts';

const ASSIGNMENT =
  /^((?:\xef\xbb\xbf)?[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*)("(?:\\.|[^"\\])*"|'[^']*'|[^\s#]\S*|)/gm;
const NAME = /^DB_(NAME|DATABASE)$/;
const USER = /^DB_USER(NAME)?$/;
const PASSWORD = /^DB_PASS(WORD)?$/;
const ADDRESS = /^(DATABASE|DB)_URL$/;
const ADDRESS_PARTS = /^(\w+:\/\/).*(@[^@/]+\/)(\w+)(\?.*)?$/;

/** The login that takes the place of this database's, if any does. */
export type Successor = (name: string) => DatabaseSpec | undefined;

function unquoted(written: string): string {
  return written.replace(/^(["'])(.*)\1$/s, '$2');
}

/** As phpdotenv and Symfony both read it. */
function quoted(value: string): string {
  const bytes = Buffer.from(value).toString('latin1');
  if (/^[\w.-]+$/.test(bytes)) return bytes;
  return bytes.includes("'") ? `"${bytes.replace(/["\\$]/g, '\\$&')}"` : `'${bytes}'`;
}

/**
 * Changes the database login in a `.env`, whose text is bytes, one to a character. A database that
 * the panel has not named is somewhere else, and its login stays.
 */
export function withLogin(text: string, successor: Successor): string {
  const after = (name?: string): DatabaseSpec | undefined =>
    name && databaseName.safeParse(name).success ? successor(name) : undefined;
  const stated = [...text.matchAll(ASSIGNMENT)].findLast(([, , key = '']) => NAME.test(key));
  const login = after(unquoted(stated?.[3] ?? ''));

  const newValue = (key: string, value: string): string | undefined => {
    if (NAME.test(key) || USER.test(key)) return login?.name;
    if (PASSWORD.test(key)) return login?.password;
    const [, scheme, host, name, query = ''] =
      (ADDRESS.test(key) && ADDRESS_PARTS.exec(value)) || [];
    const to = after(name);
    return to && `${scheme}${to.name}:${encodeURIComponent(to.password)}${host}${to.name}${query}`;
  };
  return text.replace(ASSIGNMENT, (whole, start: string, key: string, written: string) => {
    const value = newValue(key, unquoted(written));
    return value === undefined ? whole : start + quoted(value);
  });
}
