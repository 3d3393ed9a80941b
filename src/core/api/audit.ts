import * as z from 'zod';
import { id, listInput, oneOf, searchText } from './inputs.ts';
import { operation } from './operation.ts';
import { page } from './output.ts';

const auditEntry = z.object({
  id: z.int(),
  at: z.string(),
  actor: z.string().describe('An email address, a site key, or "anonymous"'),
  actingFor: z.int().nullable().describe('The customer that a staff member acted for'),
  operation: z.string(),
  status: z.int().describe("The answer's HTTP status"),
  input: z.record(z.string(), z.unknown()),
  ip: z.string(),
});

export type AuditEntry = z.output<typeof auditEntry>;

const day = z.string().trim().pipe(z.iso.date('Give a day as YYYY-MM-DD.'));

export const auditApi = {
  list: operation({
    id: 'audit.list',
    summary: 'List the audit log, newest first',
    method: 'GET',
    path: 'audit',
    access: { for: 'staff' },
    input: listInput.extend({
      result: oneOf(['done', 'refused']).optional(),
      actor: searchText.optional().describe('A part of it'),
      operation: searchText.optional().describe('A part of its id'),
      customerId: id.optional().describe('What was done by, for or to this customer'),
      siteId: id.optional(),
      since: day.optional().describe('The first day, in UTC'),
      until: day.optional().describe('The last day'),
    }),
    output: page({ type: 'audit_entries', schema: auditEntry }),
    danger: 'read',
    topics: ['audit'],
  }),
};
