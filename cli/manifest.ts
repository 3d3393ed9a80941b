import { AREAS, type Area } from './areas.ts';
import type { CommandHelp } from './command.ts';

const GROUPS: Record<string, string> = {
  context: 'Switch between servers and sign-ins',
  bolts: 'Manage Bolts, which hold sites',
  'bolts users': 'Say who works on a Bolt',
  'bolts transfer': 'Hand a Bolt to another user',
  'bolts plan': "Show or change a Bolt's plan",
  'bolts storage': 'Buy more storage than the plan has',
  billing: 'See and pay invoices',
  'billing invoices': 'List and download invoices',
  'billing notes': 'List and download credit notes',
  'billing allocation': "Share your account's bucket out over its Bolts",
  'staff invoices': 'Record payments, credit and refund',
  'staff plans': 'Edit the catalogue',
  account: 'Manage your own account',
  'account picture': 'Set or remove your picture',
  'account details': "Show or change your company's details",
  'account mfa': 'Manage multi-factor authentication',
  'account sessions': 'See where you are signed in',
  'account invitations': 'Answer invitations to Bolts',
  sites: 'Manage sites',
  domains: 'Manage domains',
  certs: 'Order, import and renew certificates',
  redirects: "Manage a site's redirects",
  cdn: 'Put domains on the CDN',
  'staff cdn': "Fulfil customers' CDN orders",
  'staff certs': "Help with customers' certificates",
  'sites api-key': "Show or replace a site's own key to the API",
  cron: 'Run commands on a schedule',
  env: "Manage a site's secret variables",
  mail: "Read and test a site's outgoing mail",
  'security firewall': "Stop attacks on a site's domains",
  'ssh-keys': 'Manage SSH keys',
  access: 'Say who reaches a site over SSH and SFTP',
  cache: "Manage a site's cache",
  'cache dev-mode': 'Turn caching off while you work',
  php: "Manage a site's PHP",
  'php extensions': "Switch a site's PHP extensions",
  git: 'Deploy a site from a repository',
  db: 'Manage, export and import databases',
  backups: 'Take, restore and download backups',
  'security malware': 'See what scans have found, and quarantine, repair or restore it',
  'security cleanup': 'Ask our staff to clean a site',
  'staff cleanups': "Work through customers' cleanup requests",
  'sites copies': 'See and undo site copies',
  security: 'Protect a site',
  'security ip-blocks': 'Turn addresses away from a site',
  'security countries': 'Block or allow countries on a domain',
  'security exempt-paths': 'Leave paths open in spite of the block lists',
  'security vulnerabilities': 'Find and update vulnerable WordPress components',
  'security vulnerabilities auto-update': 'Have vulnerable components updated unasked',
  'staff vulnerability-feed': 'Watch and refresh the vulnerability feed',
  'security modules': "Switch a site's protection modules",
  'staff scanner': "Switch a site's malware scanner",
  platform: 'Back up and restore the panel itself, on its own machine',
  jobs: 'Follow, cancel and retry longer work',
  tokens: 'Manage API tokens',
  plans: 'Look at the plans',
  locations: 'Look at the locations',
  staff: "Tools for the provider's staff",
  'staff customers': 'Manage customers',
  'staff users': 'Manage staff and admins',
  'staff servers': 'Manage the hosting servers',
  'staff lockdown': 'Shut a customer out',
  'staff ssh-access': "Let staff into customers' sites",
  'staff ssh-management': "Manage staff's SSH keys",
  'staff ip-blocks': 'Turn addresses away',
  'staff user-agents': 'Turn programs away',
  'staff sites': "Change a site's admin settings",
  'staff addons': 'Give a site more than its plan',
};

export interface Manifest {
  readonly version: string;
  readonly groups: Readonly<Record<string, string>>;
  readonly commands: readonly (CommandHelp & { readonly area: Area })[];
}

/** Run by the build, so that help and completion load no schema. */
export async function buildManifest(version: string): Promise<Manifest> {
  const commands: Manifest['commands'][number][] = [];
  for (const area of Object.keys(AREAS) as Area[]) {
    for (const { name, summary, parameters, examples, passThrough } of (await AREAS[area]())
      .commands) {
      commands.push({ area, name, summary, parameters, examples, passThrough });
    }
  }
  return { version, groups: GROUPS, commands };
}
