import {
  deleteBolt,
  eraseBolt,
  keepBolt,
  renameBolt,
  restoreBolt,
  scheduleDeletion,
} from '../actions/bolts.ts';
import { moveBolt } from '../actions/relocation.ts';
import { requestTransfer, transferAtOnce } from '../actions/transfers.ts';
import type { Bolt } from '../api/bolts.ts';
import { formatDateTime } from '../rules/dates.ts';
import { boltColumns, boltTexts } from './bolt-columns.ts';
import { createdColumn, locationColumn } from './columns.ts';
import { statusColumn } from './status.ts';
import { NONE, type Column, type View } from './view.ts';

const { name, customer, plan, sites, status, term } = boltColumns;

export const boltServerColumn: Column<Bolt> = {
  label: 'Server',
  text: ({ serverName = NONE, movingTo }) =>
    movingTo && movingTo !== serverName ? `${serverName}, moving to ${movingTo}` : serverName,
  staffOnly: true,
};

export const boltsView: View<Bolt> = {
  ...boltTexts,
  title: 'Bolts',
  purpose: 'A Bolt holds your sites and their databases, on one plan.',
  columns: [name, customer, plan, sites, status, { ...createdColumn, sort: 'date' }],
  details: [
    name,
    customer,
    plan,
    sites,
    status,
    boltServerColumn,
    locationColumn,
    term,
    createdColumn,
  ],
  actions: [
    renameBolt,
    requestTransfer,
    transferAtOnce,
    deleteBolt,
    scheduleDeletion,
    keepBolt,
    moveBolt,
  ],
};

export const archiveView: View<Bolt> = {
  title: 'Archive',
  purpose: 'Deleted Bolts do not serve. They keep their files and databases until they are erased.',
  empty: 'No deleted Bolts.',
  columns: [
    name,
    customer,
    plan,
    {
      ...statusColumn,
      text: (bolt) => statusColumn.text(bolt) + (bolt.isMoving ? ', moving' : ''),
    },
    { label: 'Erased (UTC)', text: ({ eraseAt }) => (eraseAt ? formatDateTime(eraseAt) : NONE) },
  ],
  actions: [restoreBolt, eraseBolt, moveBolt],
};
