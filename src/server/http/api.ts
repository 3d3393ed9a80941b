import cookie from '@fastify/cookie';
import type { FastifyInstance } from 'fastify';
import { hasRawBody, type Operation } from '../../core/api/operation.ts';
import { api } from '../../core/api/registry.ts';
import { accountHandlers } from '../account/handlers.ts';
import { addonHandlers } from '../addons/handlers.ts';
import { alertHandlers } from '../alerts/handlers.ts';
import { allocationHandlers } from '../allocation/handlers.ts';
import { auditHandlers } from '../audit/handlers.ts';
import { authHandlers } from '../auth/handlers.ts';
import { backupHandlers } from '../backups/handlers.ts';
import { invoiceHandlers } from '../billing/handlers.ts';
import { blockHandlers } from '../blocks/handlers.ts';
import { boltHandlers } from '../bolts/handlers.ts';
import { cacheHandlers } from '../cache/handlers.ts';
import { planHandlers } from '../catalogue/editing.ts';
import { catalogueHandlers } from '../catalogue/handlers.ts';
import { cdnHandlers } from '../cdn/handlers.ts';
import { certificateHandlers } from '../certificates/handlers.ts';
import { cloudHandlers } from '../cloud/handlers.ts';
import { copyHandlers } from '../copies/handlers.ts';
import { cronjobHandlers } from '../cronjobs/handlers.ts';
import { databaseHandlers } from '../databases/handlers.ts';
import { deploymentHandlers } from '../deployments/handlers.ts';
import { domainHandlers } from '../domains/handlers.ts';
import { draftHandlers } from '../drafts/handlers.ts';
import { firewallHandlers } from '../firewall/handlers.ts';
import { gitHandlers } from '../git/handlers.ts';
import { goingLiveHandlers } from '../going-live/handlers.ts';
import { jobHandlers } from '../jobs/handlers.ts';
import { lockdownHandlers } from '../lockdowns/handlers.ts';
import { logHandlers } from '../logs/handlers.ts';
import { mailHandlers } from '../mail/outbox.ts';
import { malwareHandlers } from '../malware/handlers.ts';
import { memberHandlers } from '../members/handlers.ts';
import { movingHandlers } from '../moving/handlers.ts';
import { phpHandlers } from '../php/handlers.ts';
import { protectionHandlers } from '../protections/handlers.ts';
import { relocationHandlers } from '../relocation/handlers.ts';
import { searchHandlers } from '../search/handlers.ts';
import { securityHandlers } from '../security/handlers.ts';
import { serverHandlers } from '../servers/handlers.ts';
import type { Services } from '../services.ts';
import { signupHandlers } from '../signup/handlers.ts';
import { siteMailHandlers } from '../site-mail/handlers.ts';
import { siteHandlers } from '../sites/handlers.ts';
import { sshHandlers } from '../ssh/handlers.ts';
import { standingHandlers } from '../standings/handlers.ts';
import { statisticsHandlers } from '../statistics/handlers.ts';
import { subscriptionHandlers } from '../subscriptions/handlers.ts';
import { tokenHandlers } from '../tokens/handlers.ts';
import { transferHandlers } from '../transfers/handlers.ts';
import { userHandlers } from '../users/handlers.ts';
import { variableHandlers } from '../variables/handlers.ts';
import { vulnerabilityHandlers } from '../vulnerabilities/handlers.ts';
import { identifyClients } from './client.ts';
import type { Handlers } from './handler.ts';
import { parseBody } from './read-request.ts';
import { addRoutes, type Route } from './routes.ts';

const HANDLERS: { [Area in keyof typeof api]: Handlers<(typeof api)[Area]> } = {
  auth: authHandlers,
  signup: signupHandlers,
  account: accountHandlers,
  members: memberHandlers,
  transfers: transferHandlers,
  search: searchHandlers,
  tokens: tokenHandlers,
  catalogue: catalogueHandlers,
  bolts: boltHandlers,
  sites: siteHandlers,
  moving: movingHandlers,
  domains: domainHandlers,
  certificates: certificateHandlers,
  mail: mailHandlers,
  cronjobs: cronjobHandlers,
  variables: variableHandlers,
  logs: logHandlers,
  siteMail: siteMailHandlers,
  firewall: firewallHandlers,
  goingLive: goingLiveHandlers,
  security: securityHandlers,
  standings: standingHandlers,
  protections: protectionHandlers,
  ssh: sshHandlers,
  databases: databaseHandlers,
  git: gitHandlers,
  vulnerabilities: vulnerabilityHandlers,
  backups: backupHandlers,
  malware: malwareHandlers,
  copies: copyHandlers,
  cache: cacheHandlers,
  cdn: cdnHandlers,
  php: phpHandlers,
  statistics: statisticsHandlers,
  deployments: deploymentHandlers,
  jobs: jobHandlers,
  drafts: draftHandlers,
  users: userHandlers,
  servers: serverHandlers,
  relocation: relocationHandlers,
  subscriptions: subscriptionHandlers,
  invoices: invoiceHandlers,
  plans: planHandlers,
  allocation: allocationHandlers,
  lockdowns: lockdownHandlers,
  blocks: blockHandlers,
  alerts: alertHandlers,
  cloud: cloudHandlers,
  addons: addonHandlers,
  audit: auditHandlers,
};

function allRoutes(): Route[] {
  // The type of HANDLERS has already matched each handler to its operation.
  const handlers = HANDLERS as unknown as Record<string, Record<string, Route['handler']>>;
  return Object.entries(api).flatMap(([area, operations]) =>
    Object.entries<Operation>(operations).map(
      ([name, op]) => ({ op, handler: handlers[area]?.[name] }) as Route,
    ),
  );
}

/** Serves every operation under /v1. Requests wait for what `ready` gives, and fail with it. */
export async function addApi(
  app: FastifyInstance,
  services: Services,
  ready: () => Promise<unknown>,
): Promise<void> {
  const routes = allRoutes();
  const isStream = ({ op }: Route): boolean => hasRawBody(op);
  await app.register(cookie);
  identifyClients(app, services.settings.balancers);
  app.addHook('onRequest', async ({ url }) => {
    if (url.startsWith('/v1/')) await ready();
  });
  app.removeAllContentTypeParsers();
  // Left unread here: a stream's handler passes it on, and an unknown path has no use for it.
  app.addContentTypeParser('*', (_request, _body, done) => done(null));
  addRoutes(app, services, routes.filter(isStream));
  await app.register((json, _options, done) => {
    json.removeAllContentTypeParsers();
    json.addContentTypeParser('*', { parseAs: 'string' }, (_request: unknown, body: string) =>
      Promise.resolve(body).then(parseBody),
    );
    addRoutes(
      json,
      services,
      routes.filter((route) => !isStream(route)),
    );
    done();
  });
}
