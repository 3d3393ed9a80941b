import type { Checklist, ChecklistStep } from '../api/going-live.ts';
import type { Site } from '../api/sites.ts';
import { STEP_LABELS } from '../rules/going-live.ts';
import { NONE, type Column, type View } from './view.ts';

export type StepRow = ChecklistStep & { readonly id: number };

export function stepRows({ steps }: Checklist): StepRow[] {
  return steps.map((step, index) => ({ ...step, id: index + 1 }));
}

export const stepState: Column<ChecklistStep> = {
  label: 'State',
  text: ({ isDone }) => (isDone ? 'done' : 'open'),
  tone: ({ isDone }) => (isDone ? 'good' : 'busy'),
};

export const checklistView: View<StepRow> = {
  title: 'Going live',
  purpose: 'What it takes for visitors to reach this site at its own domain.',
  empty: 'No steps.',
  columns: [
    { label: 'Step', text: ({ name }) => STEP_LABELS[name] },
    stepState,
    { label: 'Found', text: ({ detail }) => detail },
  ],
};

export const lockColumns: readonly Column<Site>[] = [
  { label: 'Visitor name', text: (site) => site.lockUser ?? NONE, copy: true },
  {
    label: 'Visitor password',
    text: (site) => site.lockPassword ?? (site.lockUser === null ? NONE : 'hidden'),
    copy: true,
  },
];
