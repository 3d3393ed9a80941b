import * as z from 'zod';
import { PERMISSIONS } from '../rules/permissions.ts';
import { variableName, variableValue } from '../rules/variables.ts';
import { id, listInput } from './inputs.ts';
import { operation } from './operation.ts';
import { one, page } from './output.ts';

const variable = z.object({
  id: z.int(),
  name: z.string(),
  environmentId: z.int(),
  updatedAt: z.string(),
  permissions: z.array(z.enum(PERMISSIONS)),
});

export type Variable = z.output<typeof variable>;

const resource = { type: 'variables', schema: variable };
const change = {
  access: { for: 'site', needs: 'site.update' },
  output: one(resource),
  topics: ['variables'],
} as const;

export const variablesApi = {
  list: operation({
    id: 'variables.list',
    summary: "List the names of a site's variables. Their values never leave",
    method: 'GET',
    path: 'environments/{siteId}/variables',
    access: { for: 'site', needs: 'site.read' },
    input: listInput.extend({ siteId: id }),
    output: page(resource),
    danger: 'read',
    topics: ['variables'],
  }),
  set: operation({
    ...change,
    id: 'variables.set',
    summary: 'Set a secret variable for all that runs in a site',
    method: 'PUT',
    path: 'environments/{siteId}/variables',
    input: z.object({ siteId: id, name: variableName, value: variableValue }),
    danger: 'change',
    secrets: ['value'],
  }),
  unset: operation({
    ...change,
    id: 'variables.unset',
    summary: 'Remove a variable',
    method: 'DELETE',
    path: 'environments/{siteId}/variables/{variableId}',
    input: z.object({ siteId: id, variableId: id }),
    danger: 'destroy',
  }),
};
