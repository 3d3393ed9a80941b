import * as z from 'zod';
import { listInput } from './inputs.ts';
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

export const auditApi = {
  list: operation({
    id: 'audit.list',
    summary: 'List the audit log, newest first',
    method: 'GET',
    path: 'audit',
    access: { for: 'staff' },
    input: listInput,
    output: page({ type: 'audit_entries', schema: auditEntry }),
    danger: 'read',
    topics: ['audit'],
  }),
};
