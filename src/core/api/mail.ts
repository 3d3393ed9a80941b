import * as z from 'zod';
import { listInput, oneOf } from './inputs.ts';
import { operation } from './operation.ts';
import { page } from './output.ts';

const mail = z.object({
  id: z.int(),
  recipient: z.string(),
  subject: z.string(),
  body: z.string().optional().describe('For admins only, since a mail may hold a sign-in link'),
  status: z
    .enum(['outbox', 'pending', 'sent', 'failed'])
    .describe('`outbox`: no mail server is set'),
  error: z.string().nullable(),
  createdAt: z.string(),
});

export type Mail = z.output<typeof mail>;

export const mailApi = {
  list: operation({
    id: 'mail.list',
    summary: 'List the mail that the panel has written, newest first',
    method: 'GET',
    path: 'outbox',
    access: { for: 'staff' },
    input: listInput.extend({ status: oneOf(['outbox', 'pending', 'sent', 'failed']).optional() }),
    output: page({ type: 'mails', schema: mail }),
    danger: 'read',
    topics: ['mail'],
  }),
};
