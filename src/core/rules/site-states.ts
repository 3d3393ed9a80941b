import type { Choice } from '../actions/action.ts';

export const STATE_CHOICES: readonly Choice[] = [
  { value: 'production', word: 'live', label: 'live', hint: 'The site that visitors see.' },
  {
    value: 'staging',
    label: 'staging',
    hint: 'For trying changes. Not indexed, and its mail is held.',
  },
  {
    value: 'development',
    label: 'development',
    hint: 'For work in progress. Not indexed, and its mail is held.',
  },
];
