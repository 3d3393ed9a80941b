import { sql, type SqlBool } from 'kysely';
import { domainIn } from '../../core/rules/domains.ts';
import { contains } from '../db/lists.ts';
import type { Db } from '../db/schema.ts';
import { hasSearchTables, type Search } from '../db/search.ts';

/** For the sites whose title, or one of whose domains, holds this text or pasted address. */
export function siteSearch(db: Db, text: string | undefined): Search | undefined {
  if (!text) return undefined;
  const name = domainIn(text) ?? text;
  const [titled, named] = [contains(text, 'sites.title_key'), contains(name, 'domains.name')];
  return {
    table: 'sites',
    match: (phrase) =>
      name === text ? phrase(text) : `title_key: ${phrase(text)} OR domains: ${phrase(name)}`,
    // PostgreSQL uses the indexes of two tables only in a union.
    test: hasSearchTables(db)
      ? sql<SqlBool>`(${titled} or exists (select 1 from domains where site_id = sites.id and ${named}))`
      : sql<SqlBool>`sites.id in (select id from sites where ${titled} union all select site_id from domains where ${named})`,
  };
}
