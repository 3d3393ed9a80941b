import { unsetVariable } from '../actions/variables.ts';
import type { Variable } from '../api/variables.ts';
import { formatDateTime } from '../rules/dates.ts';
import type { View } from './view.ts';

export const variablesView: View<Variable> = {
  title: 'Variables',
  purpose: 'Secrets that PHP and every command of the site find in their environment.',
  empty: 'No variables yet.',
  columns: [
    { label: 'Name', text: (variable) => variable.name },
    { label: 'Set (UTC)', text: (variable) => formatDateTime(variable.updatedAt), dim: true },
  ],
  actions: [unsetVariable],
};
