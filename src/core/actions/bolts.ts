import { boltsApi, type Bolt } from '../api/bolts.ts';
import { listAll } from '../client/paging.ts';
import { deletionNotice, whyBoltDeleted } from '../rules/bolt-deletion.ts';
import { formatDate } from '../rules/dates.ts';
import { countOf } from '../rules/text.ts';
import { action, type Subject } from './action.ts';
import { asId } from './find.ts';
import { boltSubject } from './subjects.ts';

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

const deleting = { subject: boltSubject, operation: boltsApi.delete, fields: [], example: {} };

function lossText({ name, environments: { length } }: Bolt): string {
  return length > 0
    ? `This takes ${name} and its ${countOf(length, 'site')} offline now.`
    : `This deletes ${name}, which has no sites.`;
}

export const deleteBolt = action({
  ...deleting,
  id: 'bolts.delete',
  label: 'Delete Bolt',
  fixed: { cancelImmediately: true },
  command: { name: 'bolts delete', arguments: ['boltId'] },
  confirm: (bolt) => ({
    question: `${lossText(bolt)} It can be restored from the archive until it is erased.`,
    typed: bolt.name,
  }),
  success: (bolt) => `${bolt.name} has been deleted. ${deletionNotice(bolt) ?? ''}`.trim(),
});

export const scheduleDeletion = action({
  ...deleting,
  id: 'bolts.scheduleDeletion',
  label: 'Delete at end of term',
  command: { name: 'bolts schedule-deletion', arguments: ['boltId'] },
  offered: ({ deleteAt }) => deleteAt === null,
  confirm: ({ name, termEnd }) => ({
    question: `${name} serves on until ${formatDate(termEnd)}, and is then deleted.`,
    typed: name,
  }),
  success: (bolt) => deletionNotice(bolt) ?? '',
});

/** A name means the archived Bolt if there is one, and otherwise the one in use. */
const archivedSubject: Subject<Bolt> = {
  ...boltSubject,
  async find(client, name, within) {
    const archived = asId(name) ? [] : await listAll(client, boltsApi.archive, { name });
    return archived.length > 0 ? archived : boltSubject.find(client, name, within);
  },
};

const restoring = {
  ...deleting,
  subject: archivedSubject,
  operation: boltsApi.restore,
  command: { name: 'bolts restore', arguments: ['boltId'] },
};

export const keepBolt = action({
  ...restoring,
  id: 'bolts.keep',
  label: 'Remove scheduled deletion',
  offered: ({ deleteAt }) => deleteAt !== null,
  success: ({ name }) => `${name} will not be deleted.`,
});

export const restoreBolt = action({
  ...restoring,
  id: 'bolts.restore',
  label: 'Restore Bolt',
  success: ({ name }) => `${name} has been restored, and will not be deleted.`,
});

export const eraseBolt = action({
  ...deleting,
  id: 'bolts.erase',
  label: 'Erase now',
  subject: archivedSubject,
  operation: boltsApi.erase,
  command: { name: 'bolts erase', arguments: ['boltId'] },
  confirm: ({ name }) => ({
    question: `This erases the files, databases and backups of ${name} for good.`,
    typed: name,
  }),
  success: (_job, { name }) => `${name} has been erased.`,
});
