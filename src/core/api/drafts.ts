import * as z from 'zod';
import { operation } from './operation.ts';
import { nothing, plain } from './output.ts';

export type FlowId = 'bolt' | 'cdn' | 'signup' | `${'domain' | 'git' | 'cdn' | 'copy'}-${number}`;

const draftInput = z.object({
  flow: z
    .string()
    .regex(/^(bolt|cdn|(domain|git|cdn|copy)-\d{1,10})$/)
    .describe(
      '`bolt`, `domain-<siteId>`, `git-<siteId>`, `copy-<siteId>`, `cdn` or `cdn-<domainId>`',
    ),
});
const state = z.record(z.string(), z.unknown(), "The state must be a wizard's JSON object");
const draft = {
  path: 'drafts/{flow}',
  access: { for: 'account' },
  topics: ['drafts'],
  unaudited: true,
} as const;

export const draftsApi = {
  show: operation({
    ...draft,
    id: 'drafts.show',
    summary: 'Show your saved progress in a wizard',
    method: 'GET',
    input: draftInput,
    output: plain(z.object({ state: state.nullable() })),
    danger: 'read',
  }),
  save: operation({
    ...draft,
    id: 'drafts.save',
    summary: 'Save your progress in a wizard',
    method: 'PUT',
    input: draftInput.extend({ state }),
    output: nothing,
    danger: 'change',
  }),
  discard: operation({
    ...draft,
    id: 'drafts.discard',
    summary: 'Delete your progress in a wizard',
    method: 'DELETE',
    input: draftInput,
    output: nothing,
    danger: 'change',
  }),
};
