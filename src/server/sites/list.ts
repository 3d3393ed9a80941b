import type { Expression } from 'kysely';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import type { Page } from '../../core/api/output.ts';
import type { Site, sitesApi } from '../../core/api/sites.ts';
import { domainIn } from '../../core/rules/domains.ts';
import { firstSiteTitle } from '../../core/rules/names.ts';
import { contains, pageByIds, sorted } from '../db/lists.ts';
import type { Db } from '../db/schema.ts';
import type { Call } from '../http/handler.ts';
import { presentSite } from './present.ts';
import { isReadableSite, selectSites } from './queries.ts';

/** The sites whose title, or one of whose domains, holds this text or pasted address. */
function sitesHolding(db: Db, text: string): Expression<number> {
  const domains = db.selectFrom('domains').where(contains(domainIn(text) ?? text, 'domains.name'));
  return db
    .selectFrom('sites')
    .select('id')
    .where(contains(text, 'title_key'))
    .unionAll(domains.select('site_id as id'))
    .$asScalar();
}

function sitesWithDomain(db: Db, text: string): Expression<number> {
  return db
    .selectFrom('domains')
    .select('site_id')
    .where('name', '=', domainIn(text) ?? text)
    .$asScalar();
}

export function listSites(
  input: ParsedInputOf<typeof sitesApi.list>,
  call: Call<'caller'>,
): Promise<Page<Site>> {
  const { boltId, name, q } = input;
  const bolts = call.db.selectFrom('bolts').select('bolts.id');
  let query = call.db
    .selectFrom('sites')
    .select('sites.id')
    .where(isReadableSite(call.db, call.caller, 'sites.id'))
    .where('sites.bolt_id', 'not in', bolts.where('bolts.deleted_at', 'is not', null));
  if (q) query = query.where('sites.id', 'in', sitesHolding(call.db, q));
  if (input.show === 'disabled') query = query.where('disabled_reason', 'is not', null);
  if (boltId) query = query.where('sites.bolt_id', '=', boltId);
  if (name !== undefined) {
    query = query.where('sites.deleted_at', 'is', null).where(({ eb, or, and }) =>
      or([
        eb('sites.title_key', '=', name),
        eb('sites.internal_name', '=', name),
        eb('sites.id', 'in', sitesWithDomain(call.db, name)),
        // A short Bolt name still means the first site, whose title had to be lengthened.
        and([
          eb('sites.bolt_id', 'in', bolts.where('bolts.name_key', '=', name)),
          eb('sites.title_key', '=', firstSiteTitle(name)),
        ]),
      ]),
    );
  }
  const ordered = sorted(query, input, { title: 'sites.title_key', id: 'sites.id' });
  return pageByIds(ordered, input, async (ids) => {
    const sites = await selectSites(call.db).where('sites.id', 'in', ids).execute();
    return sites.map((site) => presentSite(call, site));
  });
}
