import { accountApi } from './account.ts';
import { addonsApi } from './addons.ts';
import { alertsApi } from './alerts.ts';
import { allocationApi } from './allocation.ts';
import { auditApi } from './audit.ts';
import { authApi } from './auth.ts';
import { backupsApi } from './backups.ts';
import { blocksApi } from './blocks.ts';
import { boltsApi } from './bolts.ts';
import { cacheApi } from './cache.ts';
import { catalogueApi } from './catalogue.ts';
import { cdnApi } from './cdn.ts';
import { certificatesApi } from './certificates.ts';
import { cloudApi } from './cloud.ts';
import { copiesApi } from './copies.ts';
import { cronjobsApi } from './cronjobs.ts';
import { databasesApi } from './databases.ts';
import { deploymentsApi } from './deployments.ts';
import { domainsApi } from './domains.ts';
import { draftsApi } from './drafts.ts';
import { firewallApi } from './firewall.ts';
import { gitApi } from './git.ts';
import { goingLiveApi } from './going-live.ts';
import { invoicesApi } from './invoices.ts';
import { jobsApi } from './jobs.ts';
import { lockdownsApi } from './lockdowns.ts';
import { logsApi } from './logs.ts';
import { mailApi } from './mail.ts';
import { malwareApi } from './malware.ts';
import { membersApi } from './members.ts';
import { movingApi } from './moving.ts';
import type { Operation } from './operation.ts';
import { phpApi } from './php.ts';
import { plansApi } from './plans.ts';
import { protectionsApi } from './protections.ts';
import { relocationApi } from './relocation.ts';
import { searchApi } from './search.ts';
import { securityApi } from './security.ts';
import { serversApi } from './servers.ts';
import { signupApi } from './signup.ts';
import { siteMailApi } from './site-mail.ts';
import { sitesApi } from './sites.ts';
import { sshApi } from './ssh.ts';
import { standingsApi } from './standings.ts';
import { statisticsApi } from './statistics.ts';
import { subscriptionsApi } from './subscriptions.ts';
import { tokensApi } from './tokens.ts';
import { transfersApi } from './transfers.ts';
import { usersApi } from './users.ts';
import { variablesApi } from './variables.ts';
import { vulnerabilitiesApi } from './vulnerabilities.ts';

/** The whole contract. Front ends import single areas instead, to stay quick to load. */
export const api = {
  auth: authApi,
  signup: signupApi,
  account: accountApi,
  members: membersApi,
  transfers: transfersApi,
  search: searchApi,
  tokens: tokensApi,
  catalogue: catalogueApi,
  bolts: boltsApi,
  sites: sitesApi,
  moving: movingApi,
  domains: domainsApi,
  certificates: certificatesApi,
  cronjobs: cronjobsApi,
  variables: variablesApi,
  logs: logsApi,
  siteMail: siteMailApi,
  firewall: firewallApi,
  goingLive: goingLiveApi,
  security: securityApi,
  standings: standingsApi,
  protections: protectionsApi,
  ssh: sshApi,
  databases: databasesApi,
  git: gitApi,
  vulnerabilities: vulnerabilitiesApi,
  backups: backupsApi,
  malware: malwareApi,
  copies: copiesApi,
  cache: cacheApi,
  cdn: cdnApi,
  php: phpApi,
  statistics: statisticsApi,
  deployments: deploymentsApi,
  jobs: jobsApi,
  drafts: draftsApi,
  users: usersApi,
  servers: serversApi,
  relocation: relocationApi,
  subscriptions: subscriptionsApi,
  invoices: invoicesApi,
  plans: plansApi,
  allocation: allocationApi,
  lockdowns: lockdownsApi,
  blocks: blocksApi,
  alerts: alertsApi,
  cloud: cloudApi,
  addons: addonsApi,
  audit: auditApi,
  mail: mailApi,
};

export const allOperations: readonly Operation[] = Object.values(api).flatMap((area) =>
  Object.values<Operation>(area),
);
