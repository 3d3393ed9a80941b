// Who may call what, written out by hand and apart from the rules that it checks.
// Each caller is tried against a Bolt of `owner`, and its first site and job.

export const CALLERS = [
  'anonymous',
  'stranger',
  'owner',
  'boltAdmin',
  'developer',
  'technical',
  'billing',
  /** A developer who is limited to another site of the Bolt. */
  'elsewhere',
  'readOnlyToken',
  'boltToken',
  'otherBoltToken',
  'siteToken',
  'siteKey',
  /** Staff without the admin/ prefix. */
  'plainStaff',
  'staff',
  'admin',
  /** Staff under admin/, acting for the owner. */
  'acting',
];

const except = (...left) => CALLERS.filter((caller) => !left.includes(caller));

const SIGNED_IN = except('anonymous');
const UNLIMITED = except('anonymous', 'boltToken', 'otherBoltToken', 'siteToken', 'siteKey');
const WRITERS = UNLIMITED.filter((caller) => caller !== 'readOnlyToken');
const inPerson = (callers) => callers.filter((caller) => caller !== 'acting');

const OWNERS = ['owner', 'boltToken', 'staff', 'admin', 'acting'];
const MANAGERS = [...OWNERS, 'boltAdmin'];
const DEVELOPERS = [...MANAGERS, 'developer'];
const READERS = [...DEVELOPERS, 'technical', 'readOnlyToken'];
const SITE_READERS = [...READERS, 'siteToken', 'siteKey'];
const STAFF = ['plainStaff', 'staff', 'admin', 'acting'];

export const ALLOWED = {
  'auth.login': CALLERS,
  'auth.useLink': CALLERS,
  'auth.userInfo': except('anonymous', 'siteKey'),
  'auth.logout': inPerson(WRITERS),
  'tokens.list': inPerson(UNLIMITED),
  'tokens.create': inPerson(WRITERS),
  'tokens.revoke': ['owner'],
  'catalogue.plans': SIGNED_IN,
  'catalogue.locations': SIGNED_IN,
  'catalogue.cms': SIGNED_IN,
  'catalogue.brand': CALLERS,
  'catalogue.localCa': CALLERS,
  'catalogue.openApi': CALLERS,
  'bolts.list': SIGNED_IN,
  'bolts.show': [...READERS, 'billing', 'elsewhere'],
  'bolts.validate': UNLIMITED,
  'bolts.create': WRITERS,
  'bolts.update': MANAGERS,
  'bolts.replace': MANAGERS,
  'bolts.delete': OWNERS,
  'sites.list': SIGNED_IN,
  'sites.listInBolt': [...READERS, 'elsewhere', 'siteToken', 'siteKey'],
  'sites.show': [...READERS, 'siteToken', 'siteKey'],
  'sites.create': DEVELOPERS,
  'sites.update': DEVELOPERS,
  'sites.update cacheMode=all': [...DEVELOPERS, 'siteKey'],
  'sites.update cacheMode=none': ['staff', 'admin'],
  'sites.delete': MANAGERS,
  'sites.installWordpress': DEVELOPERS,
  'sites.revealWordpressLogin': DEVELOPERS,
  'sites.purge': [...DEVELOPERS, 'siteToken', 'siteKey'],
  'sites.exec': [...DEVELOPERS, 'siteToken'],
  'sites.update forceHTTPS=1': DEVELOPERS,
  'domains.list': SIGNED_IN,
  'domains.listInSite': SITE_READERS,
  'domains.show': SITE_READERS,
  'domains.preview': SITE_READERS,
  'domains.certificates': SITE_READERS,
  'domains.create': DEVELOPERS,
  'domains.delete': DEVELOPERS,
  'domains.link': DEVELOPERS,
  'domains.unlink': DEVELOPERS,
  'domains.validateDns': SIGNED_IN,
  'certificates.list': SIGNED_IN,
  'certificates.offers': SIGNED_IN,
  'certificates.show': SITE_READERS,
  'certificates.order': DEVELOPERS,
  'certificates.import': DEVELOPERS,
  'certificates.completeDnsChallenge': DEVELOPERS,
  'certificates.setRenewal': DEVELOPERS,
  'certificates.renew': DEVELOPERS,
  'certificates.reprocess': ['staff', 'admin'],
  'certificates.delete': DEVELOPERS,
  'mail.list': STAFF,
  'sites.update timeZone=UTC': DEVELOPERS,
  'sites.update refreshApikey=1': DEVELOPERS,
  'cronjobs.list': SIGNED_IN,
  'cronjobs.listInSite': SITE_READERS,
  'cronjobs.show': SITE_READERS,
  ...Object.fromEntries(
    ['create', 'createInSite', 'update', 'updateInSite', 'delete', 'deleteInSite', 'run'].map(
      (name) => [`cronjobs.${name}`, [...DEVELOPERS, 'siteKey']],
    ),
  ),
  'cronjobs.history': [...READERS, 'siteToken'],
  'sites.update sshAccess=none': DEVELOPERS,
  'ssh.listKeys': SIGNED_IN,
  'ssh.showKey': [...READERS, 'siteToken'],
  'ssh.addKey': inPerson(WRITERS),
  'ssh.deleteKey': DEVELOPERS,
  'ssh.listGrants': SIGNED_IN,
  'ssh.listGrantsInSite': [...READERS, 'siteToken'],
  'ssh.grant': DEVELOPERS,
  'ssh.revoke': DEVELOPERS,
  'ssh.resetPassword': DEVELOPERS,
  'logs.read': [...READERS, 'siteToken'],
  'variables.list': SITE_READERS,
  'variables.set': DEVELOPERS,
  'variables.unset': DEVELOPERS,
  'databases.listInBolt': [...READERS, 'elsewhere'],
  'databases.listInSite': READERS,
  'databases.list': SIGNED_IN,
  'databases.show': READERS,
  'databases.create': DEVELOPERS,
  'databases.createInBolt': DEVELOPERS,
  'databases.update': DEVELOPERS,
  'databases.delete': DEVELOPERS,
  'databases.connect': DEVELOPERS,
  'databases.disconnect': DEVELOPERS,
  'databases.export': DEVELOPERS,
  'databases.import': DEVELOPERS,
  'databases.shell': DEVELOPERS,
  'git.show': SITE_READERS,
  'git.connect': DEVELOPERS,
  'git.update': DEVELOPERS,
  'git.disconnect': DEVELOPERS,
  'git.generateKey': DEVELOPERS,
  'git.test': [...DEVELOPERS, 'siteToken'],
  'git.hook': CALLERS,
  'deployments.list': [...READERS, 'siteToken'],
  'deployments.show': [...READERS, 'siteToken'],
  'deployments.fromGit': [...DEVELOPERS, 'siteToken'],
  'deployments.fromUpload': [...DEVELOPERS, 'siteToken'],
  'deployments.rollBack': [...DEVELOPERS, 'siteToken'],
  'jobs.list': SIGNED_IN,
  'jobs.show': [...READERS, 'siteToken'],
  'jobs.cancel': DEVELOPERS,
  'jobs.retry': DEVELOPERS,
  'drafts.show': UNLIMITED,
  'drafts.save': WRITERS,
  'drafts.discard': WRITERS,
  'users.listCustomers': STAFF,
  'users.createCustomer': STAFF,
  'users.listStaff': STAFF,
  'users.createStaff': ['admin'],
  'servers.list': STAFF,
  'audit.list': STAFF,
};

/** Whose lists hold the Bolt, the site and the job. */
export const LISTED = {
  'bolts.list': ALLOWED['bolts.show'],
  'sites.list': ALLOWED['sites.show'],
  'cronjobs.list': SITE_READERS,
  'databases.list': READERS,
  'domains.list': SITE_READERS,
  'certificates.list': SITE_READERS,
  'jobs.list': ALLOWED['jobs.show'],
};

/** Who is given the site's key and its deployment URL, which are as good as running code. */
export const SEES_KEY = ALLOWED['sites.exec'];

/** Who must not even learn that the Bolt and its site exist. */
export const OUTSIDERS = ['stranger', 'otherBoltToken', 'plainStaff'];
