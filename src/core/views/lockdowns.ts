import { liftLockdown, switchLockdown } from '../actions/lockdowns.ts';
import type { Lockdown } from '../api/lockdowns.ts';
import { byColumn, createdColumn } from './columns.ts';
import { NONE, type View } from './view.ts';

export const lockdownsView: View<Lockdown> = {
  title: 'Lockdown',
  purpose: 'Customers who are shut out. Under a hard lock their sites are suspended too.',
  empty: 'No customer is locked down.',
  columns: [
    { label: 'Customer', text: ({ customerName }) => customerName, sort: 'title' },
    { label: 'Email', text: ({ email }) => email, copy: true },
    {
      label: 'Type',
      text: ({ lockType }) => lockType,
      tone: ({ lockType }) => (lockType === 'hard' ? 'bad' : 'busy'),
    },
    { label: 'Comment', text: ({ comment }) => comment || NONE },
    byColumn,
    { ...createdColumn, label: 'Since', sort: 'date' },
  ],
  actions: [switchLockdown, liftLockdown],
};
