import { addonsApi, type Addon } from '../api/addons.ts';
import { sitesApi } from '../api/sites.ts';
import { listAll } from '../client/paging.ts';
import { ADDON_KEYS, addonEffect, SITE_ADDONS } from '../rules/addons.ts';
import { proxyNotice } from '../rules/redirects.ts';
import { capitalize, nameKey } from '../rules/text.ts';
import { action, type Action, type Subject } from './action.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

const onSite = {
  subject: siteSubject,
  operation: sitesApi.update,
  only: 'staff',
  blocked: whyDeleted,
} as const;

export const disableSite = action({
  ...onSite,
  id: 'sites.disable',
  label: 'Disable site',
  fields: [
    {
      name: 'disabledReason',
      flag: 'reason',
      label: 'Reason',
      hint: 'The customer sees it',
      kind: 'text',
      optional: true,
    },
  ],
  fixed: { enabled: false },
  command: { name: 'staff sites disable', arguments: ['siteId'] },
  example: { disabledReason: 'It serves malware' },
  offered: ({ disabledReason }) => disabledReason === null,
  success: ({ title }) => `${title} is disabled. Its visitors get the suspended page.`,
});

export const enableSite = action({
  ...onSite,
  id: 'sites.enable',
  label: 'Enable site',
  fields: [],
  fixed: { enabled: true },
  command: { name: 'staff sites enable', arguments: ['siteId'] },
  example: {},
  offered: ({ disabledReason }) => disabledReason !== null,
  success: ({ title, enabled }) =>
    `${title} is enabled${enabled ? '' : ", and stays suspended by its owner's lockdown"}.`,
});

export const setReverseProxy = action({
  ...onSite,
  id: 'sites.setReverseProxy',
  label: 'Set reverse proxy',
  edits: true,
  fields: [
    {
      name: 'reverseProxy',
      flag: 'to',
      label: 'Pass requests to',
      hint: 'Such as http://192.0.2.10:8080. Empty turns it off',
      kind: 'text',
    },
  ],
  command: { name: 'staff sites proxy', arguments: ['siteId'] },
  example: { reverseProxy: 'http://192.0.2.10:8080' },
  success: (site) => proxyNotice(site) ?? `${site.title} is served from its own files.`,
});

const addonSubject: Subject<Addon> = {
  noun: 'add-on',
  key: 'addonId',
  idOf: ({ id }) => id,
  nameOf: ({ name }) => name,
  describe: ({ name }) => name,
  parent: ({ environmentId }) => ({ siteId: environmentId }),
  find: async (client, reference, { siteId }) =>
    (await listAll(client, addonsApi.list, { siteId: Number(siteId) })).filter(
      ({ id, addon, name }) => [`${id}`, addon, nameKey(name)].includes(nameKey(reference)),
    ),
};

export const addAddon = action({
  ...onSite,
  id: 'addons.add',
  label: 'Add add-on',
  operation: addonsApi.add,
  fields: [
    {
      name: 'addon',
      label: 'Add-on',
      kind: 'choice',
      choices: ADDON_KEYS.map((value) => ({
        value,
        label: SITE_ADDONS[value].name,
        hint: addonEffect(value),
      })),
    },
  ],
  command: { name: 'staff addons add', arguments: ['addon'] },
  example: { addon: 'php-memory' },
  success: ({ name }, { title }) => `${title} has the add-on "${name}".`,
});

const onAddon = { subject: addonSubject, only: 'staff', fields: [], example: {} } as const;

function switching(verb: 'enable' | 'disable'): Action<Addon, typeof addonsApi.update> {
  const enabled = verb === 'enable';
  return {
    ...onAddon,
    id: `addons.${verb}`,
    label: `${capitalize(verb)} add-on`,
    operation: addonsApi.update,
    fixed: { enabled },
    command: { name: `staff addons ${verb}`, arguments: ['addonId'] },
    offered: (addon) => addon.enabled !== enabled,
    success: ({ name }) => `"${name}" is ${verb}d.`,
  };
}

const removeAddon = action({
  ...onAddon,
  id: 'addons.remove',
  label: 'Remove add-on',
  operation: addonsApi.remove,
  command: { name: 'staff addons remove', arguments: ['addonId'] },
  success: (_nothing, { name }) => `"${name}" has been removed.`,
});

export const ADDON_ACTIONS = [switching('enable'), switching('disable'), removeAddon];

export const SITE_ADMIN_ACTIONS = [disableSite, enableSite, setReverseProxy];
