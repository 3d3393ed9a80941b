import { boltsApi, type Bolt } from '../api/bolts.ts';
import { beingDeleted } from '../api/errors.ts';
import { sitesApi, type Site } from '../api/sites.ts';
import { listAll } from '../client/paging.ts';
import type { Subject } from './action.ts';
import { findByIdOrName } from './find.ts';

export const boltSubject: Subject<Bolt> = {
  noun: 'Bolt',
  key: 'boltId',
  idOf: (bolt) => bolt.id,
  nameOf: (bolt) => bolt.name,
  describe: (bolt) => `${bolt.name} (${bolt.customerName})`,
  find: (client, name) =>
    findByIdOrName(
      name,
      (boltId) => client.call(boltsApi.show, { boltId }),
      () => listAll(client, boltsApi.list, { name }),
    ),
  search: async (client, q) => (await client.call(boltsApi.list, { q })).rows,
};

export const siteSubject: Subject<Site> = {
  noun: 'site',
  key: 'siteId',
  idOf: (site) => site.id,
  nameOf: (site) => site.title,
  describe: (site) => `${site.title} (${site.hostname}, in ${site.boltName})`,
  find: (client, name, within) =>
    findByIdOrName(
      name,
      (siteId) => client.call(sitesApi.show, { siteId }),
      () => listAll(client, sitesApi.list, { ...within, name }),
    ),
  search: async (client, q, within) => (await client.call(sitesApi.list, { ...within, q })).rows,
};

export function whyDeleted(site: Site): string | undefined {
  return site.isDeleted ? beingDeleted('site') : undefined;
}
