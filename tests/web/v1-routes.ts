// The addresses that links to a v1 panel use, written out apart from `webPaths`.

const BOLT = '/bolts/:bolt';
const SITE = `${BOLT}/environments/:site`;

function below(parent, names) {
  return names
    .trim()
    .split(/\s+/)
    .map((name) => `${parent}/${name}`);
}

export const FOR_GUESTS = ['/login', '/signup', '/verify-email'];

export const FOR_EVERY_ROLE = [
  '/',
  ...below(
    '',
    `bolts bolts/create bolts/archive orders cdn-wizard domains security security/checkout
    security/success-payment?domain=:domain security/malware-detection security/patch-stack
    billing/invoices billing/notes accounts/:account/resource-allocation ssh-keys ssh-keys/:key
    account security-settings appearance delete-account`,
  ),
  BOLT,
  ...below(
    BOLT,
    `environments environments/create statistics databases databases/:database databases/create
    users-access users-access/create users-access/:member/edit plan-and-billing
    plan-and-billing/switch-plan change-storage`,
  ),
  SITE,
  ...below(
    SITE,
    `domains domains/create domains/create-form domains/settings/:name/:domain
    domains/:name/create-order-ssl/:domain domains/:name/set-up-certificate/:domain access
    access/settings/:key/ssh-keys php-settings security cache redirection databases
    databases/settings/:database/database cronjobs git git/connect site-copy site-settings`,
  ),
];

export const FOR_STAFF = [
  ...below(
    '',
    `certificate-orders expiring-ssl customers customers/:user customers/:user/bolts lockdown
    lockdown/create dynamic-requests accounts shield ssh-access ssh-access/:site ssh-access/create
    ip-blocks ip-blocks/create user-agent user-agent/create provisioning/cloudflare/logs
    rebuild-sites-config servers servers/create servers/:server servers/:server/bolts
    servers/:server/databases servers/:server/crons servers/:server/edit lookup`,
  ),
  ...below(SITE, 'addons admin-settings'),
];

export const FOR_ADMINS = ['/ssh-management', '/ssh-management/create'];

/** Where these lead someone who is signed in, in good standing, and brings no token. */
export const LEADING_ON = {
  '/blocked': '/',
  '/post-signup': '/',
  '/no/such/page': '/',
  '/user-profile': '/account',
  '/billing': '/billing/invoices',
  '/siteredirect?site=:site&page=cache': `${SITE}/cache`,
  [`${BOLT}/databases/create/result`]: `${BOLT}/databases`,
  [`${BOLT}/transfer`]: '/invitations',
};
