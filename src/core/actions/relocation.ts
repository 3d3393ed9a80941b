import { beingDeleted } from '../api/errors.ts';
import { type Job, jobsApi, type JobWithLog } from '../api/jobs.ts';
import { type Forward, PAUSED_FOR, relocationApi } from '../api/relocation.ts';
import { listAll } from '../client/paging.ts';
import { action, type Subject } from './action.ts';
import { asId } from './find.ts';
import { serverSubject } from './servers.ts';
import { boltSubject } from './subjects.ts';

export const moveBolt = action({
  id: 'relocation.move',
  label: 'Move to another server',
  operation: relocationApi.move,
  subject: boltSubject,
  only: 'staff',
  fields: [
    { name: 'serverId', flag: 'to', label: 'New server', kind: 'pick', subject: serverSubject },
    {
      name: 'acceptDifferences',
      label: 'Accept a different legacy flag or malware scanner',
      kind: 'switch',
    },
  ],
  command: { name: 'staff bolts move', arguments: ['boltId'] },
  example: { serverId: 2 },
  blocked: ({ status }) => (status === 'deleting' ? beingDeleted('Bolt') : undefined),
  confirm: ({ name }) => ({
    question: `${name} serves while it is copied. Its visitors then wait for the last sync, its SSH sessions end, and its owner is told the new address. Move it?`,
  }),
  reload: (client, { id: jobId }) => client.call(jobsApi.show, { jobId }),
  success({ log = [] }: Job & Partial<JobWithLog>, { name }) {
    const pause = log.findLast(({ line }) => line.startsWith(PAUSED_FOR));
    return `${name} has moved. ${pause?.line ?? ''}`.trim();
  },
});

const forwardSubject: Subject<Forward> = {
  noun: 'forward',
  key: 'forwardId',
  idOf: ({ id }) => id,
  nameOf: ({ name }) => name,
  describe: ({ name, serverName }) => `${name} (on ${serverName})`,
  find(client, name) {
    const forwardId = asId(name);
    return listAll(client, relocationApi.listForwards, forwardId ? { forwardId } : { name });
  },
};

export const endForward = action({
  id: 'relocation.endForward',
  label: 'End forward',
  operation: relocationApi.endForward,
  subject: forwardSubject,
  only: 'staff',
  fields: [],
  command: { name: 'staff forwards end', arguments: ['forwardId'] },
  example: {},
  confirm: ({ name, serverName }) => ({
    question: `Visitors of ${name} whom DNS still sends to ${serverName} will find no site there. End the forward?`,
  }),
  success: (_nothing, { name, serverName }) => `${serverName} no longer forwards ${name}.`,
});
