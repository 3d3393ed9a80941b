import { beingDeleted } from '../api/errors.ts';
import { sitesApi } from '../api/sites.ts';
import { STATE_CHOICES } from '../rules/site-states.ts';
import { action, labelOf, type Field } from './action.ts';
import { withoutBackup } from './overwrite.ts';
import { boltSubject, siteSubject, whyDeleted } from './subjects.ts';
import { newSiteFacts, WORDPRESS_FIELDS } from './wordpress.ts';

const titleField: Field<'title'> = { name: 'title', label: 'Site name', kind: 'text' };
const stateField: Field<'state'> = {
  name: 'state',
  label: 'State',
  kind: 'choice',
  choices: STATE_CHOICES,
  initial: 'production',
};

export const createSite = action({
  id: 'sites.create',
  label: 'Create site',
  operation: sitesApi.create,
  subject: boltSubject,
  fields: [
    titleField,
    stateField,
    { name: 'wordpress', label: 'Install WordPress', kind: 'switch' },
    ...WORDPRESS_FIELDS.map((field) => ({ ...field, partOf: 'wordpress' })),
  ],
  command: { name: 'sites create', arguments: ['title'] },
  example: { title: 'Shop staging', state: 'staging' },
  blocked: (bolt) => {
    if (bolt.status === 'deleting') return beingDeleted('Bolt');
    return bolt.limit_reached ? `The ${bolt.planName} plan allows no more sites.` : undefined;
  },
  success: (site) => `${site.title} has been created.`,
  reload: (client, site) => client.call(sitesApi.show, { siteId: site.id }),
  facts: (client, site) => newSiteFacts(client, site.id),
});

const siteEdit = {
  operation: sitesApi.update,
  subject: siteSubject,
  edits: true,
  command: { name: 'sites update', arguments: ['siteId'] },
  blocked: whyDeleted,
} as const;

export const renameSite = action({
  ...siteEdit,
  id: 'sites.rename',
  label: 'Rename site',
  fields: [titleField],
  example: { title: 'Summer shop' },
  success: (site) => `The site is now named ${site.title}.`,
});

export const setSiteState = action({
  ...siteEdit,
  id: 'sites.setState',
  label: 'Change state',
  fields: [stateField],
  example: { state: 'development' },
  success: (site) => `${site.title} is now a ${labelOf(STATE_CHOICES, site.state)} site.`,
});

export const setTimeZone = action({
  ...siteEdit,
  id: 'sites.setTimeZone',
  label: 'Change time zone',
  fields: [{ name: 'timeZone', label: 'Time zone', hint: 'Such as Europe/Oslo', kind: 'text' }],
  example: { timeZone: 'Europe/Berlin' },
  success: (site) => `The cronjobs and PHP of ${site.title} follow ${site.timeZone}.`,
});

export const NO_API_KEY = 'API key not found';

export const refreshApiKey = action({
  id: 'sites.refreshApiKey',
  label: 'Refresh API key',
  operation: sitesApi.update,
  subject: siteSubject,
  fields: [],
  fixed: { refreshApikey: true },
  command: { name: 'sites api-key refresh', arguments: ['siteId'] },
  example: {},
  blocked: whyDeleted,
  confirm: () => ({
    question:
      'The old key stops working at once. The site finds the new one in its environment file. Refresh it?',
  }),
  success: (site) => `${site.title} has a new API key.`,
  facts: (_client, { apikey }) => [{ label: 'API key', value: apikey ?? NO_API_KEY }],
});

export const deleteSite = action({
  id: 'sites.delete',
  label: 'Delete site',
  operation: sitesApi.delete,
  subject: siteSubject,
  fields: [],
  command: { name: 'sites delete', arguments: ['siteId'] },
  example: {},
  confirm: (site) => ({
    question: `This takes ${site.title} offline and deletes its files, after a last backup. Its databases stay in the Bolt.`,
    typed: site.title,
  }),
  success: (_job, site) => `${site.title} has been deleted.`,
});

export const deleteSiteWithoutBackup = withoutBackup(
  deleteSite,
  (site) => site.isDeleted || site.backupProblem !== null,
);
