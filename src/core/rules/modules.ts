export const LOGIN_ATTEMPTS = 10;
export const LOGIN_MINUTES = 15;

/** The protections that come with the add-on `vulnerabilities`. */
export const MODULES = {
  xmlrpc: {
    name: 'Block XML-RPC',
    description:
      'Refuses xmlrpc.php, where passwords are guessed by the hundred. Jetpack and the mobile apps need it.',
  },
  'uploads-php': {
    name: 'Block PHP in uploads',
    description: 'Runs no PHP file in an uploads folder below wp-content.',
  },
  'user-enumeration': {
    name: 'Stop user enumeration',
    description:
      'Keeps user names out of the REST API, ?author= links, the sitemap, embeds and sign-in errors.',
  },
  'login-attempts': {
    name: 'Limit login attempts',
    description: `Turns an address away from wp-login.php after ${LOGIN_ATTEMPTS} failures in ${LOGIN_MINUTES} minutes.`,
  },
  headers: {
    name: 'Add security headers',
    description:
      'Forbids framing by other sites and type sniffing, trims referrers, and adds HSTS where HTTPS is forced.',
  },
} as const;

export type ModuleKey = keyof typeof MODULES;
export const MODULE_KEYS = Object.keys(MODULES) as [ModuleKey, ...ModuleKey[]];
