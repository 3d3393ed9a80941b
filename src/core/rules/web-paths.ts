type Id = number | string;

const bolt = (boltId: Id): string => `/bolts/${boltId}`;
const sites = (boltId: Id): string => `${bolt(boltId)}/environments`;
const site = (boltId: Id, siteId: Id): string => `${sites(boltId)}/${siteId}`;

/** Every address of the web panel. Its routes, its links and `panel open` are all made from it. */
export const webPaths = {
  landing: '/',
  login: '/login',
  auth: '/auth',
  blocked: '/blocked',
  bolts: '/bolts',
  createBolt: '/bolts/create',
  jobs: '/jobs',
  account: '/account',
  tokens: '/security-settings',
  appearance: '/appearance',
  customers: '/customers',
  staff: '/staff',
  servers: '/servers',
  audit: '/audit',
  boltsOf: (customerId: Id): string => `/bolts?customer=${customerId}`,
  job: (jobId: Id): string => `/jobs/${jobId}`,
  bolt,
  sites,
  createSite: (boltId: Id): string => `${sites(boltId)}/create`,
  databases: (boltId: Id): string => `${bolt(boltId)}/databases`,
  boltSettings: (boltId: Id): string => `${bolt(boltId)}/settings`,
  site,
  siteCache: (boltId: Id, siteId: Id): string => `${site(boltId, siteId)}/cache`,
  siteSettings: (boltId: Id, siteId: Id): string => `${site(boltId, siteId)}/site-settings`,
};
