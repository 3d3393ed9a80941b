import { sitesApi, type Site } from '../api/sites.ts';
import { httpsTarget, originUrl } from '../rules/redirects.ts';
import { action } from './action.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

const edit = {
  operation: sitesApi.update,
  subject: siteSubject,
  edits: true,
  command: { name: 'redirects set' },
  blocked: whyDeleted,
} as const;

function httpsText(site: Site): string {
  const target = httpsTarget(site);
  if (target) return `Plain HTTP to ${site.title} is sent to HTTPS at ${target}.`;
  return `HTTPS is ${site.forceHTTPS === '' ? 'not ' : ''}forced for ${site.title}.`;
}

export const forceHttps = action({
  ...edit,
  id: 'redirects.forceHttps',
  label: 'Change HTTPS settings',
  fields: [{ name: 'forceHTTPS', flag: 'https', label: 'Force HTTPS', kind: 'switch' }],
  present: (site) => ({ forceHTTPS: site.forceHTTPS !== '' }),
  example: { forceHTTPS: true },
  offered: (site) => !site.isLegacy,
  success: httpsText,
});

export const forceHttpsTo = action({
  ...edit,
  id: 'redirects.forceHttpsTo',
  label: 'Change HTTPS target',
  fields: [
    {
      name: 'forceHTTPS',
      flag: 'https-to',
      label: 'Force HTTPS to domain',
      hint: 'Such as example.com, on a legacy site. Empty turns it off',
      kind: 'text',
    },
  ],
  present: (site) => ({ forceHTTPS: httpsTarget(site) ?? site.forceHTTPS }),
  example: { forceHTTPS: 'example.com' },
  offered: (site) => site.isLegacy,
  success: httpsText,
});

export const redirectToDomain = action({
  ...edit,
  id: 'redirects.toDomain',
  label: 'Save redirect',
  fields: [
    {
      name: 'forceDomain',
      flag: 'to',
      label: 'Redirect to URL',
      hint: 'Such as https://example.com. The path and query are kept',
      kind: 'text',
    },
  ],
  present: ({ forceDomain }) => ({ forceDomain: forceDomain ? originUrl(forceDomain) : '' }),
  example: { forceDomain: 'https://example.com' },
  success: ({ title, forceDomain }) =>
    `${title} redirects to ${forceDomain && originUrl(forceDomain)}.`,
});

export const deleteRedirect = action({
  id: 'redirects.delete',
  label: 'Delete redirect settings',
  operation: sitesApi.update,
  subject: siteSubject,
  fields: [],
  fixed: { forceDomain: null },
  command: { name: 'redirects clear', flags: ['--keep-https'] },
  example: {},
  offered: (site) => site.forceDomain !== null,
  blocked: whyDeleted,
  success: (site) => `${site.title} redirects to no other domain. ${httpsText(site)}`,
});
