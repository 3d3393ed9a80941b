import { copyName, PART_LABELS, undoCopy } from '../actions/copies.ts';
import type { SiteCopy } from '../api/copies.ts';
import type { Progress } from '../api/jobs.ts';
import { formatDateTime } from '../rules/dates.ts';
import { byColumn } from './columns.ts';
import { statusOf } from './status.ts';
import type { Tone, View } from './view.ts';

function progressOf({ status, undo }: SiteCopy): { word: string; tone: Tone } {
  return undo === 'done'
    ? { word: 'undone', tone: 'neutral' }
    : statusOf(status.toLowerCase() as Progress);
}

const columns: View<SiteCopy>['columns'] = [
  { label: 'Copy', text: copyName },
  { label: 'What', text: ({ parts }) => parts.map((part) => PART_LABELS[part]).join(', ') },
  { label: 'Status', text: (copy) => progressOf(copy).word, tone: (copy) => progressOf(copy).tone },
  { label: 'Started (UTC)', text: ({ createdAt }) => formatDateTime(createdAt), dim: true },
  byColumn,
];

export const copiesView: View<SiteCopy> = {
  title: 'Site copy',
  purpose:
    'Copy this site onto another, as from live to staging or back. The target is backed up first, so a copy can be undone.',
  empty: 'Nothing has been copied from or to this site.',
  columns,
  actions: [undoCopy],
  notice: ({ error }) => error,
  sharedNotice: () => null,
};
