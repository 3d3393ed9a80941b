import * as z from 'zod';
import { remark } from '../rules/names.ts';
import { id, listInput, oneOf } from './inputs.ts';
import { operation } from './operation.ts';
import { one, page } from './output.ts';

export const ALERT_KINDS = [
  'server_down',
  'site_down',
  'low_disk',
  'version_mismatch',
  'backup_failed',
  'backup_overdue',
  'malware',
  'vulnerability_feed',
  'job_failed',
  'certificate_expiring',
  'account_waiting',
  'lockdown',
] as const;

export type AlertKind = (typeof ALERT_KINDS)[number];

const alert = z.object({
  id: z.int(),
  kind: z.enum(ALERT_KINDS),
  text: z.string(),
  subjectId: z.int().describe('Its server, site, job, certificate or customer'),
  path: z.string().describe("That one's page in the web panel"),
  acknowledgedBy: z.string().nullable(),
  acknowledgedAt: z.string().nullable(),
  note: z.string().nullable(),
  resolvedAt: z.string().nullable(),
  createdAt: z.string(),
});

export type Alert = z.output<typeof alert>;

const resource = { type: 'alerts', schema: alert };

export const alertsApi = {
  list: operation({
    id: 'alerts.list',
    summary: 'List what needs attention. Acknowledged alerts come last',
    method: 'GET',
    path: 'alerts',
    access: { for: 'staff' },
    input: listInput.extend({
      state: oneOf(['open', 'new', 'resolved']).default('open'),
      alertId: id.optional().describe('This one, in any state'),
    }),
    output: page(resource),
    danger: 'read',
    topics: ['alerts'],
  }),
  acknowledge: operation({
    id: 'alerts.acknowledge',
    summary: 'Say that an alert is being seen to',
    method: 'POST',
    path: 'alerts/{alertId}/acknowledge',
    access: { for: 'staff' },
    input: z.object({ alertId: id, note: remark.optional() }),
    output: one(resource),
    danger: 'change',
    topics: ['alerts'],
  }),
};
