import { variablesApi, type Variable } from '../api/variables.ts';
import { listAll } from '../client/paging.ts';
import { action, type Subject } from './action.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

const variableSubject: Subject<Variable> = {
  noun: 'variable',
  key: 'variableId',
  idOf: (variable) => variable.id,
  nameOf: (variable) => variable.name,
  describe: (variable) => variable.name,
  parent: (variable) => ({ siteId: variable.environmentId }),
  find: async (client, reference, within) =>
    (await listAll(client, variablesApi.list, { siteId: Number(within.siteId) })).filter(
      ({ id, name }) => [`${id}`, name].includes(reference),
    ),
};

export const setVariable = action({
  id: 'variables.set',
  label: 'Set variable',
  operation: variablesApi.set,
  subject: siteSubject,
  fields: [
    { name: 'name', label: 'Name', kind: 'text' },
    { name: 'value', label: 'Value', hint: 'It is not shown again', kind: 'secret' },
  ],
  command: { name: 'env set', arguments: ['name'] },
  example: { name: 'SHOP_API_KEY', value: 'a secret' },
  blocked: whyDeleted,
  success: ({ name }, site) => `${name} is set in ${site.title}.`,
});

export const unsetVariable = action({
  id: 'variables.unset',
  label: 'Remove variable',
  operation: variablesApi.unset,
  subject: variableSubject,
  fields: [],
  command: { name: 'env unset', arguments: ['variableId'] },
  example: {},
  confirm: ({ name }) => ({ question: `The value of ${name} cannot be had back. Remove it?` }),
  success: ({ name }) => `${name} has been removed.`,
});
