import * as z from 'zod';
import { ADDON_KEYS } from '../rules/addons.ts';
import { flag, id, listInput, oneOf } from './inputs.ts';
import { operation } from './operation.ts';
import { nothing, one, page } from './output.ts';

const addon = z.object({
  id: z.int(),
  addon: z.enum(ADDON_KEYS),
  name: z.string(),
  description: z.string(),
  enabled: z.boolean(),
  environmentId: z.int(),
  createdAt: z.string(),
});

export type Addon = z.output<typeof addon>;

const resource = { type: 'addons', schema: addon };
const access = { for: 'site', needs: 'staff' } as const;
const addonInput = z.object({ siteId: id, addonId: id });

const change = {
  access,
  path: 'environments/{siteId}/addons/{addonId}',
  output: one(resource),
  danger: 'change',
  topics: ['sites'],
} as const;

export const addonsApi = {
  list: operation({
    id: 'addons.list',
    summary: "List a site's add-ons",
    method: 'GET',
    path: 'environments/{siteId}/addons',
    access,
    input: listInput.extend({ siteId: id }),
    output: page(resource),
    danger: 'read',
    topics: ['sites'],
  }),
  add: operation({
    ...change,
    id: 'addons.add',
    summary: 'Give a site an add-on',
    method: 'POST',
    path: 'environments/{siteId}/addons',
    input: z.object({ siteId: id, addon: oneOf(ADDON_KEYS) }),
    status: 201,
  }),
  update: operation({
    ...change,
    id: 'addons.update',
    summary: 'Turn an add-on on or off',
    method: 'PATCH',
    input: addonInput.extend({ enabled: flag }),
  }),
  remove: operation({
    ...change,
    id: 'addons.remove',
    summary: 'Take an add-on from a site',
    method: 'DELETE',
    input: addonInput,
    output: nothing,
    danger: 'destroy',
  }),
};
