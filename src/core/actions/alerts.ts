import { alertsApi, type Alert } from '../api/alerts.ts';
import { action, type Subject } from './action.ts';
import { asId } from './find.ts';

const alertSubject: Subject<Alert> = {
  noun: 'alert',
  key: 'alertId',
  idOf: ({ id }) => id,
  nameOf: ({ text }) => text,
  describe: ({ text }) => text,
  async find(client, reference) {
    const alertId = asId(reference);
    return alertId ? (await client.call(alertsApi.list, { alertId })).rows : [];
  },
};

export const acknowledgeAlert = action({
  id: 'alerts.acknowledge',
  label: 'Acknowledge',
  operation: alertsApi.acknowledge,
  subject: alertSubject,
  only: 'staff',
  edits: true,
  fields: [{ name: 'note', label: 'Note', kind: 'text', optional: true }],
  command: { name: 'staff acknowledge', arguments: ['alertId'] },
  example: { note: 'I am on it' },
  success: ({ id }) => `Alert ${id} has been acknowledged.`,
});
