import { boltsApi, type Bolt } from '../api/bolts.ts';
import { beingDeleted } from '../api/errors.ts';
import { countOf } from '../rules/text.ts';
import { action } from './action.ts';
import { boltSubject } from './subjects.ts';

function whyBoltDeleted(bolt: Bolt): string | undefined {
  return bolt.status === 'deleting' ? beingDeleted('Bolt') : undefined;
}

export const renameBolt = action({
  id: 'bolts.rename',
  label: 'Rename Bolt',
  operation: boltsApi.update,
  subject: boltSubject,
  edits: true,
  fields: [{ name: 'name', label: 'Bolt name', kind: 'text' }],
  command: { name: 'bolts update', arguments: ['boltId'] },
  example: { name: 'web-shop' },
  blocked: whyBoltDeleted,
  success: (bolt) => `The Bolt is now named ${bolt.name}.`,
});

export const deleteBolt = action({
  id: 'bolts.delete',
  label: 'Delete Bolt',
  operation: boltsApi.delete,
  subject: boltSubject,
  fields: [],
  fixed: { cancelImmediately: true },
  command: { name: 'bolts delete', arguments: ['boltId'] },
  example: {},
  confirm: ({ name, environments, databases }) => ({
    question: `This deletes ${name} for good, with ${countOf(environments.length, 'site')} and ${countOf(databases.length, 'database')}.`,
    typed: name,
  }),
  success: (_job, bolt) => `${bolt.name} has been deleted.`,
});
