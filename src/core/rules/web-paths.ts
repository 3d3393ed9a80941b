type Id = number | string;

const bolt = (boltId: Id): string => `/bolts/${boltId}`;
const sites = (boltId: Id): string => `${bolt(boltId)}/environments`;
const site = (boltId: Id, siteId: Id): string => `${sites(boltId)}/${siteId}`;

const domains = (boltId: Id, siteId: Id): string => `${site(boltId, siteId)}/domains`;

export type DomainPlace = [boltId: Id, siteId: Id, name: string, domainId: Id];

/** Every address of the web panel. Its routes, its links and `panel open` are all made from it. */
export const webPaths = {
  landing: '/',
  login: '/login',
  auth: '/auth',
  signup: '/signup',
  verifyEmail: '/verify-email',
  resetPassword: '/reset-password',
  postSignup: '/post-signup',
  sso: '/sso',
  siteRedirect: '/siteredirect',
  userProfile: '/user-profile',
  deleteAccount: '/delete-account',
  invitations: '/invitations',
  archive: '/bolts/archive',
  transfer: (boltId: Id): string => `${bolt(boltId)}/transfer`,
  members: (boltId: Id): string => `${bolt(boltId)}/users-access`,
  invite: (boltId: Id): string => `${bolt(boltId)}/users-access/create`,
  member: (boltId: Id, userId: Id): string => `${bolt(boltId)}/users-access/${userId}/edit`,
  blocked: '/blocked',
  bolts: '/bolts',
  createBolt: '/bolts/create',
  allDomains: '/domains',
  orders: '/orders',
  cdnWizard: '/cdn-wizard',
  /** The wizard for one domain, which then leads back to `redirect`. */
  cdnWizardFor: (domainId: Id, redirect: string): string =>
    `/cdn-wizard?${new URLSearchParams({ domain: `${domainId}`, redirect }).toString()}`,
  edgeLog: '/provisioning/cloudflare/logs',
  jobs: '/jobs',
  account: '/account',
  security: '/security-settings',
  tokens: '/api-tokens',
  sshKeys: '/ssh-keys',
  sshKey: (keyId: Id): string => `/ssh-keys/${keyId}`,
  appearance: '/appearance',
  customers: '/customers',
  staff: '/staff',
  servers: '/servers',
  audit: '/audit',
  outbox: '/outbox',
  boltsOf: (customerId: Id): string => `/bolts?customer=${customerId}`,
  job: (jobId: Id): string => `/jobs/${jobId}`,
  bolt,
  sites,
  createSite: (boltId: Id): string => `${sites(boltId)}/create`,
  databases: (boltId: Id): string => `${bolt(boltId)}/databases`,
  createDatabase: (boltId: Id): string => `${bolt(boltId)}/databases/create`,
  databaseResult: (boltId: Id): string => `${bolt(boltId)}/databases/create/result`,
  database: (boltId: Id, databaseId: Id): string => `${bolt(boltId)}/databases/${databaseId}`,
  boltSettings: (boltId: Id): string => `${bolt(boltId)}/settings`,
  site,
  domains,
  addDomain: (boltId: Id, siteId: Id): string => `${domains(boltId, siteId)}/create`,
  addDomainForm: (boltId: Id, siteId: Id): string => `${domains(boltId, siteId)}/create-form`,
  domain: (...[boltId, siteId, name, id]: DomainPlace): string =>
    `${domains(boltId, siteId)}/settings/${name}/${id}`,
  orderSsl: (...[boltId, siteId, name, id]: DomainPlace): string =>
    `${domains(boltId, siteId)}/${name}/create-order-ssl/${id}`,
  setUpCertificate: (...[boltId, siteId, name, id]: DomainPlace): string =>
    `${domains(boltId, siteId)}/${name}/set-up-certificate/${id}`,
  certificates: (boltId: Id, siteId: Id): string => `${site(boltId, siteId)}/certificates`,
  redirection: (boltId: Id, siteId: Id): string => `${site(boltId, siteId)}/redirection`,
  cronjobs: (boltId: Id, siteId: Id): string => `${site(boltId, siteId)}/cronjobs`,
  variables: (boltId: Id, siteId: Id): string => `${site(boltId, siteId)}/variables`,
  logs: (boltId: Id, siteId: Id): string => `${site(boltId, siteId)}/logs`,
  access: (boltId: Id, siteId: Id): string => `${site(boltId, siteId)}/access`,
  siteSshKey: (boltId: Id, siteId: Id, keyId: Id): string =>
    `${site(boltId, siteId)}/access/settings/${keyId}/ssh-keys`,
  siteDatabases: (boltId: Id, siteId: Id): string => `${site(boltId, siteId)}/databases`,
  siteDatabase: (boltId: Id, siteId: Id, databaseId: Id): string =>
    `${site(boltId, siteId)}/databases/settings/${databaseId}/database`,
  git: (boltId: Id, siteId: Id): string => `${site(boltId, siteId)}/git`,
  connectGit: (boltId: Id, siteId: Id): string => `${site(boltId, siteId)}/git/connect`,
  php: (boltId: Id, siteId: Id): string => `${site(boltId, siteId)}/php-settings`,
  statistics: (boltId: Id): string => `${bolt(boltId)}/statistics`,
  siteStatistics: (boltId: Id, siteId: Id): string => `${site(boltId, siteId)}/statistics`,
  siteCache: (boltId: Id, siteId: Id): string => `${site(boltId, siteId)}/cache`,
  siteSettings: (boltId: Id, siteId: Id): string => `${site(boltId, siteId)}/site-settings`,
};
