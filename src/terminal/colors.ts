import type { Progress } from '../core/api/jobs.ts';
import type { Tone } from '../core/views/view.ts';

export const TONE_COLORS = {
  good: 'green',
  secondary: 'magenta',
  busy: 'yellow',
  bad: 'red',
  neutral: 'gray',
} as const satisfies Record<Tone, string>;

export const STEP_MARKS: Record<Progress, string> = {
  pending: '·',
  in_progress: '›',
  completed: '✓',
  failed: '✗',
  canceled: '-',
};
