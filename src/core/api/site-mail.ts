import * as z from 'zod';
import { emailAddress } from '../rules/names.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import { id, listInput, oneOf } from './inputs.ts';
import { operation } from './operation.ts';
import { one, page } from './output.ts';

const SITE_MAIL_STATUSES = ['pending', 'sent', 'held', 'outbox', 'failed', 'refused'] as const;

const siteMail = z.object({
  id: z.int(),
  status: z
    .enum(SITE_MAIL_STATUSES)
    .describe('`outbox`: no mail server is set. `refused`: `mail()` returned false'),
  sender: z.string(),
  recipients: z.array(z.string()).describe('With those of Cc and Bcc'),
  subject: z.string(),
  size: z.int().describe('In bytes'),
  error: z.string().nullable(),
  isKept: z.boolean().describe('Its content is still stored. That of sent mail is not'),
  text: z
    .string()
    .optional()
    .describe('Not in lists, and only for callers who may run code in the site'),
  attachments: z.array(z.string()).optional().describe('Their names, along with `text`'),
  environmentId: z.int(),
  createdAt: z.string(),
  permissions: z.array(z.enum(PERMISSIONS)),
});

export type SiteMail = z.output<typeof siteMail>;

const resource = { type: 'site-mails', schema: siteMail };
const mailInput = z.object({ siteId: id, mailId: id });
const reading = {
  method: 'GET',
  access: { for: 'site', needs: 'site.logs' },
  danger: 'read',
  topics: ['mail'],
} as const;
const sending = {
  method: 'POST',
  access: { for: 'site', needs: 'site.run' },
  output: one(resource),
  danger: 'change',
  topics: ['mail'],
} as const;

export const siteMailApi = {
  list: operation({
    ...reading,
    id: 'siteMail.list',
    summary: "List a site's mail, newest first",
    path: 'environments/{siteId}/mail',
    input: listInput.extend({ siteId: id, status: oneOf(SITE_MAIL_STATUSES).optional() }),
    output: page(resource),
  }),
  show: operation({
    ...reading,
    id: 'siteMail.show',
    summary: 'Show a mail, with its text if that is kept',
    path: 'environments/{siteId}/mail/{mailId}',
    input: mailInput,
    output: one(resource),
  }),
  test: operation({
    ...sending,
    id: 'siteMail.test',
    summary: "Send a mail through the site's own mail()",
    path: 'environments/{siteId}/test-mail',
    input: z.object({
      siteId: id,
      to: emailAddress.optional().describe("The caller's address if absent"),
    }),
  }),
  send: operation({
    ...sending,
    id: 'siteMail.send',
    summary: 'Send a mail that was held, stayed in the outbox or failed',
    path: 'environments/{siteId}/mail/{mailId}/send',
    input: mailInput,
  }),
};
