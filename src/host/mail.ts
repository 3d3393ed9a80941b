import * as z from 'zod';
import { recordId } from './specs.ts';

/** A mail that a site has handed over, or the note that one was refused. */
export const queuedMail = z.object({
  /** The server may get one twice, and knows it again by this. */
  key: z.uuid(),
  siteId: recordId,
  at: z.iso.datetime(),
  /** What `-f` asked for. */
  bounceTo: z.string().optional(),
  recipients: z.array(z.string()),
  subject: z.string(),
  isHeld: z.boolean(),
  refusal: z.string().optional(),
  /** In base64. Empty with a refusal. */
  content: z.string(),
});

export type QueuedMail = z.output<typeof queuedMail>;

const nothing = z.object({});

export const mailOperations = {
  /** `except`: the sites whose mail the server has no room for. */
  pullMail: {
    input: z.object({ acknowledged: z.array(z.uuid()), except: z.array(recordId) }),
    output: z.object({ mails: z.array(queuedMail) }),
  },
  /** Adds a line to the site's mail log. */
  logMail: {
    input: z.object({ siteId: recordId, key: z.uuid(), text: z.string() }),
    output: nothing,
  },
  /** Each call sends another. */
  sendTestMail: {
    input: z.object({ siteId: recordId, to: z.string(), subject: z.string(), text: z.string() }),
    output: z.object({ key: z.uuid() }),
  },
};
