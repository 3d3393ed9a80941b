import { forbidden } from '../../core/api/errors.ts';
import type { SortedListInput } from '../../core/api/inputs.ts';
import { SEARCH_KINDS, searchApi, type Found } from '../../core/api/search.ts';
import { companyOf, splitName } from '../../core/rules/names.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { boltHandlers } from '../bolts/handlers.ts';
import { domainHandlers } from '../domains/handlers.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { serverHandlers } from '../servers/handlers.ts';
import { listSites } from '../sites/list.ts';
import { userHandlers } from '../users/handlers.ts';

type Kind = Found['kind'];
type Finder = (input: SortedListInput, call: Call<'caller'>) => Promise<Omit<Found, 'kind'>[]>;

const OF_EACH_KIND = 8;
const FOR_ALL: readonly Kind[] = ['bolts', 'sites', 'domains'];

/** Each goes through its own list, and so through that list's rule of who sees what. */
const FINDERS: Record<Kind, Finder> = {
  bolts: async (input, call) =>
    (await boltHandlers.list(input, call)).rows.map(({ id, name, customerName }) => ({
      id,
      title: name,
      detail: customerName,
      path: webPaths.bolt(id),
    })),
  sites: async (input, call) =>
    (await listSites(input, call)).rows
      .filter(({ isDeleted }) => !isDeleted)
      .map(({ id, title, boltId, boltName }) => ({
        id,
        title,
        detail: boltName,
        path: webPaths.site(boltId, id),
      })),
  domains: async (input, call) =>
    (await domainHandlers.list({ ...input, readonly: false }, call)).rows.map(
      ({ id, name, boltId, environmentId, environmentTitle }) => ({
        id,
        title: name,
        detail: environmentTitle,
        path: webPaths.domain(boltId, environmentId, name, id),
      }),
    ),
  customers: async (input, call) =>
    (await userHandlers.listCustomers(input, call as Call<'staff'>)).rows.map(
      ({ id, customerId, name, email, accountName }) => ({
        id: customerId,
        title: name,
        detail: email,
        path: webPaths.customer(id),
        userId: id,
        companyName: companyOf({ name, accountName }),
        firstName: splitName(name).first,
        lastName: splitName(name).rest,
      }),
    ),
  staff: async (input, call) =>
    (await userHandlers.listStaff(input, call as Call<'staff'>)).rows.map(
      ({ id, name, email }) => ({ id, title: name, detail: email, path: webPaths.staff }),
    ),
  servers: async (input, call) =>
    (await serverHandlers.list(input, call as Call<'staff'>)).rows.map(
      ({ id, hostname, locationName }) => ({
        id,
        title: hostname,
        detail: locationName,
        path: webPaths.server(id),
      }),
    ),
};

function kindsFor({ caller }: Call<'caller'>): readonly Kind[] {
  return caller.kind === 'person' && caller.staffPowers && caller.scope.boltId === null
    ? SEARCH_KINDS
    : FOR_ALL;
}

async function find(kind: Kind, q: string, call: Call<'caller'>): Promise<Found[]> {
  const first = { page: 1, perPage: OF_EACH_KIND, uncounted: true };
  const rows = await FINDERS[kind]({ ...first, q, sort: 'title', direction: 'asc' }, call);
  return rows.map((row) => ({ ...row, kind }));
}

export const searchHandlers: Handlers<typeof searchApi> = {
  everywhere: async ({ q }, call) =>
    (await Promise.all(kindsFor(call).map((kind) => find(kind, q, call)))).flat(),
  autocomplete({ kind, q }, call) {
    if (!kindsFor(call).includes(kind)) throw forbidden('This is for staff only.');
    return find(kind, q, call);
  },
};
