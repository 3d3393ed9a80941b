import * as z from 'zod';
import { id, oneOf, searchText, wholeNumber } from './inputs.ts';
import { operation } from './operation.ts';
import { plain } from './output.ts';

export const LOG_TYPES = ['access', 'php', 'cron', 'deploy', 'mail'] as const;
export type LogType = (typeof LOG_TYPES)[number];

const logCursor = z
  .string()
  .regex(/^\d{1,20}:\d{1,15}$/, 'This is not a cursor that a log has given.');
export const logPiece = z.object({
  lines: z.array(z.string()),
  cursor: logCursor.describe('Send it as `after` to get what follows'),
});

export type LogPiece = z.output<typeof logPiece>;

export const logQuery = z.object({
  q: searchText.optional().describe('Keep the lines that contain this text'),
  lines: wholeNumber(1, 10_000).default(100).describe('How many, without `after`'),
  after: logCursor.optional(),
});

export const logsApi = {
  read: operation({
    id: 'logs.read',
    summary: "Read the end of a site's log, or what has come since",
    method: 'GET',
    path: 'environments/{siteId}/logs',
    access: { for: 'site', needs: 'site.logs' },
    input: z.object({
      siteId: id,
      type: oneOf(LOG_TYPES).default('access'),
      ...logQuery.shape,
    }),
    output: plain(logPiece),
    danger: 'read',
    topics: [],
  }),
};
