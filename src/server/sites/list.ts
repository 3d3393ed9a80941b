import { sql, type Expression, type SqlBool } from 'kysely';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import type { Page } from '../../core/api/output.ts';
import type { Site, sitesApi } from '../../core/api/sites.ts';
import { domainIn } from '../../core/rules/domains.ts';
import { firstSiteTitle } from '../../core/rules/names.ts';
import { visibleTo } from '../access/scope.ts';
import { contains, pageOf, sorted } from '../db/lists.ts';
import type { Db } from '../db/schema.ts';
import type { Call } from '../http/handler.ts';
import { presentSite } from './present.ts';
import { selectSites, SITE_PLACE } from './queries.ts';

/** The sites with a domain that is, or holds, this name or pasted address. */
function withDomain(db: Db, text: string, match: 'is' | 'holds'): Expression<SqlBool> {
  const name = domainIn(text) ?? text;
  const test =
    match === 'is' ? sql<SqlBool>`domains.name = ${name}` : contains(name, 'domains.name');
  return sql`sites.id in ${db.selectFrom('domains').select('site_id').where(test)}`;
}

export function listSites(
  input: ParsedInputOf<typeof sitesApi.list>,
  call: Call<'caller'>,
): Promise<Page<Site>> {
  const { boltId, name, q } = input;
  let query = selectSites(call.db)
    .where(visibleTo(call.caller, 'site.read', SITE_PLACE))
    .where('bolts.deleted_at', 'is', null);
  if (q)
    query = query.where(({ or }) =>
      or([contains(q, 'sites.title_key'), withDomain(call.db, q, 'holds')]),
    );
  if (input.show === 'disabled') query = query.where('disabled_reason', 'is not', null);
  if (boltId) query = query.where('sites.bolt_id', '=', boltId);
  if (name !== undefined) {
    query = query.where('sites.deleted_at', 'is', null).where(({ eb, or, and }) =>
      or([
        eb('sites.title_key', '=', name),
        eb('sites.internal_name', '=', name),
        withDomain(call.db, name, 'is'),
        // A short Bolt name still means the first site, whose title had to be lengthened.
        and([eb('bolts.name_key', '=', name), eb('sites.title_key', '=', firstSiteTitle(name))]),
      ]),
    );
  }
  const ordered = sorted(query, input, { title: 'sites.title_key', id: 'sites.id' });
  return pageOf(ordered, input, (rows) => rows.map((site) => presentSite(call, site)));
}
