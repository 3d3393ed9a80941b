import { deleteOrder, fulfilOrder, resumeOrder } from '../actions/cdn.ts';
import type { CdnOrder, EdgeCall } from '../api/cdn.ts';
import { awaitedPayment } from '../rules/billing.ts';
import { CDN_PRODUCTS } from '../rules/cdn.ts';
import { formatDateTime } from '../rules/dates.ts';
import { formatBytes } from '../rules/units.ts';
import { createdColumn } from './columns.ts';
import { certificateStatusOf, statusColumn, statusOf } from './status.ts';
import { NONE, type View } from './view.ts';

const shownStatus = ({ status, checkoutId }: CdnOrder): ReturnType<typeof statusOf> =>
  checkoutId ? certificateStatusOf('PENDING_PAYMENT') : statusOf(status);

const columns: View<CdnOrder>['columns'] = [
  { label: 'Domains', text: (order) => order.title },
  { label: 'Product', text: ({ type }) => CDN_PRODUCTS[type].name },
  {
    label: statusColumn.label,
    text: (order) => shownStatus(order).word,
    tone: (order) => shownStatus(order).tone,
  },
  {
    label: 'This month',
    text: ({ usedBytes, includedBytes }) =>
      `${formatBytes(usedBytes)} of ${formatBytes(includedBytes)}`,
  },
  { label: 'Customer', text: (order) => order.customerName, staffOnly: true },
];

export const ordersView: View<CdnOrder> = {
  title: 'CDN',
  purpose: 'A domain on the CDN has its pages and files kept longer at the edge.',
  empty: 'No CDN orders yet.',
  columns,
  details: [
    ...columns,
    {
      label: 'Served from',
      text: ({ provider }) => (provider === 'own' ? 'our own servers' : 'Cloudflare'),
    },
    createdColumn,
  ],
  actions: [resumeOrder, fulfilOrder, deleteOrder],
  notice: (order) => awaitedPayment(order) ?? (order.success ? null : order.message),
  sharedNotice: () => null,
};

export const edgeLogView: View<EdgeCall> = {
  title: 'Edge log',
  purpose: 'The calls that the panel has made to Cloudflare.',
  empty: 'No calls yet.',
  columns: [
    // Every call names the same zone, whose id would fill the column.
    {
      label: 'Call',
      text: ({ method, path }) => `${method} ${path.replace(/^\/zones\/\w+\//, '')}`,
    },
    {
      label: 'Answer',
      text: ({ httpStatus, error }) => [httpStatus, error].filter(Boolean).join(' '),
      tone: ({ error }) => (error ? 'bad' : 'good'),
    },
    { label: 'Sent', text: ({ request }) => request ?? NONE, dim: true, minor: true },
    { label: 'Time (UTC)', text: ({ createdAt }) => formatDateTime(createdAt), dim: true },
  ],
};
