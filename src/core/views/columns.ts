import { formatDate } from '../rules/dates.ts';
import type { Column } from './view.ts';

export const createdColumn: Column<{ createdAt: string }> = {
  label: 'Created',
  text: ({ createdAt }) => formatDate(createdAt),
  dim: true,
  minor: true,
};

export const locationColumn: Column<{ locationName: string }> = {
  label: 'Location',
  text: ({ locationName }) => locationName,
  minor: true,
};

export const byColumn: Column<{ by: string }> = {
  label: 'By',
  text: ({ by }) => by,
  dim: true,
  minor: true,
};
