import { beingDeleted, hasStatus } from '../api/errors.ts';
import { sitesApi, type Site, type WordpressLogin } from '../api/sites.ts';
import type { Client } from '../client/client.ts';
import { action, type Fact, type Field } from './action.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

export const WORDPRESS_FIELDS: readonly Field<'adminUser' | 'adminEmail'>[] = [
  { name: 'adminUser', label: 'WordPress user name', kind: 'text', initial: 'admin' },
  {
    name: 'adminEmail',
    label: 'WordPress email address',
    hint: "The Bolt owner's address if empty",
    kind: 'text',
    optional: true,
  },
];

function loginFacts({ url, username, password }: WordpressLogin): Fact[] {
  return [
    { key: 'wordpressUrl', label: 'WordPress admin', value: url },
    { key: 'wordpressUser', label: 'User name', value: username },
    { key: 'wordpressPassword', label: 'Password', value: password, once: true },
  ];
}

/** What to show about a site that was just set up. This uses up the one showing of its password. */
export async function newSiteFacts(client: Client, siteId: number): Promise<Fact[]> {
  const site = await client.call(sitesApi.show, { siteId });
  const address: Fact = { key: 'internalUrl', label: 'Address', value: site.internalUrl };
  if (!site.hasUnseenPassword) return [address];
  try {
    return [address, ...loginFacts(await client.call(sitesApi.revealWordpressLogin, { siteId }))];
  } catch (error) {
    // Someone else took the password in between; the site is no less ready for that.
    if (hasStatus(error, 409)) return [address];
    throw error;
  }
}

function whyNotInstallable(site: Site): string | undefined {
  if (site.isDeleted) return beingDeleted('site');
  if (site.activeJobId !== null) return `Job ${site.activeJobId} is at work on the site.`;
  return site.cms === null ? undefined : 'It is installed already.';
}

export const installWordpress = action({
  id: 'sites.installWordpress',
  label: 'Install WordPress',
  operation: sitesApi.installWordpress,
  subject: siteSubject,
  fields: WORDPRESS_FIELDS,
  command: { name: 'sites install-wordpress', arguments: ['siteId'] },
  example: { adminUser: 'editor' },
  blocked: whyNotInstallable,
  success: (_job, site) => `WordPress is installed in ${site.title}.`,
  reload: (client, _job, site) => client.call(sitesApi.show, { siteId: site.id }),
  facts: (client, _job, site) => newSiteFacts(client, site.id),
});

export const showWordpressPassword = action({
  id: 'sites.showWordpressPassword',
  label: 'Show WordPress password',
  operation: sitesApi.revealWordpressLogin,
  subject: siteSubject,
  fields: [],
  command: { name: 'sites wordpress-password', arguments: ['siteId'] },
  example: {},
  blocked: (site) => (site.hasUnseenPassword ? undefined : 'There is no unseen password.'),
  success: (_login, site) => `The WordPress login of ${site.title}.`,
  facts: (_client, login) => loginFacts(login),
});

export const optimizeWordpress = action({
  id: 'sites.optimizeWordpress',
  label: 'Optimize WordPress',
  operation: sitesApi.optimizeWordpress,
  subject: siteSubject,
  fields: [],
  command: { name: 'sites optimize-wordpress', arguments: ['siteId'] },
  example: {},
  blocked: whyDeleted,
  success: ({ steps }, site) =>
    `${site.title} is optimized. ${steps.map(({ label, outcome }) => `${label}: ${outcome}.`).join(' ')}`,
});
