import * as z from 'zod';
import { oneOf } from './inputs.ts';
import { operation } from './operation.ts';
import { nothing, plain } from './output.ts';

const FLOW_IDS = ['bolt'] as const;
export type FlowId = (typeof FLOW_IDS)[number];

const draftInput = z.object({ flow: oneOf(FLOW_IDS) });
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
