import type { ParsedInputOf } from '../../core/api/operation.ts';
import type { Page } from '../../core/api/output.ts';
import type { Site, sitesApi } from '../../core/api/sites.ts';
import { firstSiteTitle } from '../../core/rules/names.ts';
import { visibleTo } from '../access/scope.ts';
import { contains, pageOf, sorted } from '../db/lists.ts';
import type { Call } from '../http/handler.ts';
import { presentSite } from './present.ts';
import { selectSites, SITE_PLACE } from './queries.ts';

/** The internal name in a pasted address such as `https://shop-1.localhost:8443/cart`. */
function internalNameIn(text: string, baseDomain: string): string {
  const host = text.replace(/^https?:\/\//, '').replace(/[:/].*$/, '');
  return host.endsWith(`.${baseDomain}`) ? host.slice(0, -baseDomain.length - 1) : text;
}

export function listSites(
  input: ParsedInputOf<typeof sitesApi.list>,
  call: Call<'caller'>,
): Promise<Page<Site>> {
  const { boltId, name, q } = input;
  const { baseDomain } = call.settings;
  let query = selectSites(call.db)
    .where(visibleTo(call.caller, 'site.read', SITE_PLACE))
    .where(contains(q && internalNameIn(q, baseDomain), 'sites.title_key', 'sites.internal_name'));
  if (boltId) query = query.where('sites.bolt_id', '=', boltId);
  if (name !== undefined) {
    query = query.where('sites.deleted_at', 'is', null).where(({ eb, or, and }) =>
      or([
        eb('sites.title_key', '=', name),
        eb('sites.internal_name', '=', internalNameIn(name, baseDomain)),
        // A short Bolt name still means the first site, whose title had to be lengthened.
        and([eb('bolts.name_key', '=', name), eb('sites.title_key', '=', firstSiteTitle(name))]),
      ]),
    );
  }
  const ordered = sorted(query, input, { title: 'sites.title_key', id: 'sites.id' });
  return pageOf(ordered, input, (rows) => rows.map((site) => presentSite(call, site)));
}
