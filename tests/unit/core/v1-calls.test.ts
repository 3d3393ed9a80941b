import { expect, it } from 'vitest';
import { pathParameters, placeOf, prefixesOf } from '../../../src/core/api/operation.ts';
import { allOperations } from '../../../src/core/api/registry.ts';

// The calls that existing v1 clients make, written out apart from the registry. Each line is
// methods, a path with 1 for every id, and the query's members that the server must read.

const WITHOUT_SESSION = `
  POST auth/login
  POST auth/signup
  POST auth/reset-password
  GET countries`;

const ALSO_UNDER_ADMIN = `
  GET auth/user-info?access_token
  POST auth/signup/resend-sms-code
  POST auth/signup/verify-phone
  PUT auth/signup/account-type
  GET locations
  POST locations/check-nextgen
  GET customer
  GET PATCH user-profile
  POST DELETE user-profile/picture
  GET start-learning
  GET sso/canny
  GET billing/checkout/1
  POST billing/portal
  GET available-cms
  GET products/suggest-subscription
  GET dedicated-servers
  GET autocomplete/domains?q
  GET autocomplete/servers?q
  GET autocomplete/sites?q
  GET autocomplete/customers?q
  GET autocomplete/staff?q

  GET POST bolts
  POST bolts/validate
  POST bolts/check-trials
  POST bolts/checkout
  GET bolts/archive
  GET PATCH bolts/1
  DELETE bolts/1?cancelImmediately
  POST bolts/1/restore
  GET bolts/1/available-php-versions
  GET bolts/1/usage
  GET bolts/1/subscription
  POST bolts/1/restore-subscription
  POST bolts/1/update-subscription
  POST bolts/1/quota
  GET bolts/1/transfer
  POST bolts/1/transfer/request
  POST bolts/1/transfer/validate
  POST bolts/1/transfer/accept
  POST bolts/1/transfer/decline
  DELETE bolts/1/transfer/1
  GET bolts/1/statistics/ttfb
  GET bolts/1/statistics/storage
  GET bolts/1/statistics/dynamic-requests
  GET bolts/1/statistics/content-types
  GET bolts/1/statistics/cache
  GET bolts/1/statistics/environments/ttfb
  GET bolts/1/statistics/environments/storage
  GET bolts/1/statistics/environments/dynamic-requests
  GET POST bolts/1/databases
  GET PUT DELETE bolts/1/databases/1
  GET bolts/1/users
  POST bolts/1/invite
  PUT DELETE bolts/1/users/1
  GET bolts/1/environments

  POST environments
  GET PATCH DELETE environments/1
  GET environments/1/usage
  GET environments/1/statistics
  GET environments/1/available-settings
  POST environments/1/dev-mode
  POST environments/1/purge_cache?all
  POST environments/1/install-wordpress
  POST environments/1/optimize-wordpress
  POST environments/1/reload?sync-crons-ssh
  POST environments/1/php/workers

  GET domains
  GET domains/1/security
  POST domains/1/security/checkout
  GET environments/1/domains
  POST environments/1/domains?www
  GET DELETE environments/1/domains/1
  GET environments/1/domains/1/certificates
  POST environments/1/domains/1/link/certificate/1
  POST environments/1/domains/1/unlink/certificate/1
  POST dns/validate
  POST certificates
  POST certificates/order?checkout
  GET DELETE certificates/1
  PUT certificates/1/dns-challenge-completed
  PUT certificates/1/renewal
  POST certificates/1/reprocess

  GET POST provisioning/bolt-cdn/orders
  GET DELETE provisioning/bolt-cdn/orders/1
  GET provisioning/bolt-cdn/orders/1/status
  POST provisioning/bolt-cdn/orders/1/resume
  POST provisioning/bolt-cdn/orders/1/next-step
  POST provisioning/bolt-cdn/orders/1/verify-ssl
  POST provisioning/bolt-cdn/orders/1/verify-ownership
  POST provisioning/bolt-cdn/orders/1/verify-routing
  POST provisioning/cdn-order

  GET PUT POST DELETE environments/1/git
  POST environments/1/git/deploy
  GET environments/1/git/test-connection
  POST environments/1/git/generate-deploy-key
  GET environments/1/databases
  POST databases/connect
  POST databases/disconnect
  GET POST environments/1/cronjobs
  PATCH DELETE environments/1/cronjobs/1
  POST cronjobs
  PATCH DELETE cronjobs/1
  GET ssh-keys?environmentId
  POST ssh-keys
  GET DELETE ssh-keys/1
  GET ssh-access
  GET POST environments/1/ssh-access
  DELETE environments/1/ssh-access/1
  GET POST environments/1/addons
  PATCH DELETE environments/1/addons/1

  GET POST DELETE environments/1/security/monarx
  GET POST environments/1/security/ip-blocks
  DELETE environments/1/security/ip-blocks/1
  GET POST environments/1/security/domains/example.com
  GET environments/1/security/domains/example.com/historical
  DELETE provisioning/security/domains/example.com
  GET environments/1/monarx/config
  GET environments/1/monarx/malware
  GET environments/1/monarx/scan-history
  GET environments/1/monarx/cleanup-history
  POST environments/1/monarx/scan
  POST environments/1/monarx/cleanup
  GET environments/1/security/cms/status
  GET environments/1/security/cms/historical
  GET POST environments/1/security/cms/patchstack/autoupdate
  GET environments/1/security/cms/patchstack/modules
  POST environments/1/security/cms/patchstack/modules/xmlrpc

  GET environments/1/copy/validate
  POST environments/1/copy/start
  GET environments/1/copy/status
  GET environments/1/copy/status/1
  GET environments/1/copy/history`;

const ONLY_UNDER_ADMIN = `
  GET bolts/dynamic-requests
  POST bolts/1/transfer
  GET users
  GET users/1
  POST users/1/verify`;

function callsOf(list, prefixes) {
  return list
    .trim()
    .split(/\s*\n\s*/)
    .flatMap((line) => {
      const words = line.split(' ');
      const target = words.pop();
      return words.flatMap((method) => prefixes.map((prefix) => `${method} ${prefix}${target}`));
    });
}

/** A parameter matches only what its schema takes, so that `bolts/{boltId}` cannot pass for `bolts/archive`. */
function answers(op, call) {
  const [method, path, member] = call.split(/[ ?]/);
  const pattern = op.path.replace(/\{\w+\}/g, '([^/]+)');
  const match = new RegExp(`^(?:${prefixesOf(op).join('|')})${pattern}$`).exec(path);
  const isTaken = (name, at) => op.input.shape[name].safeParse(match[at + 1]).success;
  const isRead = !member || (member in op.input.shape && placeOf(op, member) === 'query');
  return op.method === method && match !== null && pathParameters(op).every(isTaken) && isRead;
}

it('every call of a v1 client is one operation', () => {
  const calls = [
    ...callsOf(WITHOUT_SESSION, ['']),
    ...callsOf(ALSO_UNDER_ADMIN, ['', 'admin/']),
    ...callsOf(ONLY_UNDER_ADMIN, ['admin/']),
  ];
  const isAnswered = (call) => allOperations.filter((op) => answers(op, call)).length === 1;
  expect(calls.filter((call) => !isAnswered(call))).toEqual([]);
});
