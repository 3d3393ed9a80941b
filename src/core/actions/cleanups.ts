import { malwareApi, type Cleanup } from '../api/malware.ts';
import { CLEANUP_PRIORITIES, CLEANUP_UNDER_WAY, whyCleanupIsOver } from '../rules/malware.ts';
import { capitalize } from '../rules/text.ts';
import { action, type Subject } from './action.ts';
import { asId } from './find.ts';
import { scannerSubject, whyScannerIsOff } from './malware.ts';

export const cleanupSubject: Subject<Cleanup> = {
  noun: 'cleanup request',
  key: 'cleanupId',
  idOf: ({ id }) => id,
  nameOf: ({ id }) => `Request ${id}`,
  describe: ({ id, siteTitle }) => `Request ${id} (${siteTitle})`,
  async find(client, reference) {
    const cleanupId = asId(reference);
    return cleanupId ? (await client.call(malwareApi.cleanups, { cleanupId })).rows : [];
  },
};

const requestCleanup = action({
  id: 'malware.requestCleanup',
  label: 'Request cleanup',
  operation: malwareApi.requestCleanup,
  subject: scannerSubject,
  fields: [
    {
      name: 'priority',
      label: 'Priority',
      kind: 'choice',
      initial: 'medium',
      choices: CLEANUP_PRIORITIES.map((value) => ({ value, label: capitalize(value) })),
    },
    {
      name: 'note',
      label: 'Note',
      hint: 'What you have noticed, and since when',
      kind: 'text',
      optional: true,
    },
  ],
  command: { name: 'security cleanup request', arguments: ['siteId'] },
  example: { priority: 'high', note: 'Visitors are sent to another site' },
  blocked: (row) =>
    whyScannerIsOff(row) ?? (row.cleanupStatus === 'in_progress' ? CLEANUP_UNDER_WAY : undefined),
  preview: (_values, { cleanupStatus }) =>
    cleanupStatus === 'requested'
      ? 'It takes the place of the request that is waiting.'
      : undefined,
  success: ({ id }) => `Request ${id} is with our staff.`,
});

const onOpen = {
  subject: cleanupSubject,
  blocked: (row: Cleanup) => whyCleanupIsOver(row),
  offered: (row: Cleanup) => !whyCleanupIsOver(row),
};

const cancelCleanup = action({
  ...onOpen,
  id: 'malware.cancelCleanup',
  label: 'Cancel request',
  operation: malwareApi.cancelCleanup,
  also: ({ environmentId }) => ({ siteId: environmentId }),
  fields: [],
  command: { name: 'security cleanup cancel', arguments: ['cleanupId'] },
  example: {},
  success: ({ id }) => `Request ${id} has been canceled.`,
});

const startCleanup = action({
  ...onOpen,
  id: 'malware.startCleanup',
  label: 'Take on',
  operation: malwareApi.startCleanup,
  only: 'staff',
  fields: [],
  command: { name: 'staff cleanups start', arguments: ['cleanupId'] },
  example: {},
  success: ({ id }) => `Request ${id} is yours.`,
});

const ANSWER = {
  name: 'answer',
  label: 'Answer',
  hint: 'It is mailed to the customer',
  kind: 'text',
} as const;

const completeCleanup = action({
  ...onOpen,
  id: 'malware.completeCleanup',
  label: 'Complete',
  operation: malwareApi.completeCleanup,
  only: 'staff',
  fields: [ANSWER],
  command: { name: 'staff cleanups complete', arguments: ['cleanupId'] },
  example: { answer: 'We have removed two back doors' },
  success: ({ id }) => `Request ${id} has been completed.`,
});

const rejectCleanup = action({
  ...onOpen,
  id: 'malware.rejectCleanup',
  label: 'Reject',
  operation: malwareApi.rejectCleanup,
  only: 'staff',
  fields: [ANSWER],
  command: { name: 'staff cleanups reject', arguments: ['cleanupId'] },
  example: { answer: 'The redirect is one of your own' },
  success: ({ id }) => `Request ${id} has been rejected.`,
});

export const cleanupActions = {
  requestCleanup,
  cancelCleanup,
  startCleanup,
  completeCleanup,
  rejectCleanup,
};
