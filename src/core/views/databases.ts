import {
  deleteDatabase,
  deleteDatabaseWithoutBackup,
  disconnectDatabase,
  importDatabase,
  renameDatabase,
  resetDatabasePassword,
} from '../actions/databases.ts';
import type { Database } from '../api/databases.ts';
import { formatMebibytes } from '../rules/units.ts';
import { createdColumn } from './columns.ts';
import { NONE, type Column, type View } from './view.ts';

const name: Column<Database> = { label: 'Name', text: (database) => database.name };
const dbName: Column<Database> = {
  label: 'Database name',
  text: (database) => database.dbName,
  copy: true,
};
const user: Column<Database> = {
  label: 'Username',
  text: (database) => database.dbUser,
  copy: true,
};
const size: Column<Database> = {
  label: 'Size',
  text: (database) => (database.size === null ? NONE : formatMebibytes(database.size)),
  dim: true,
};
const usedBy: Column<Database> = {
  label: 'Used by',
  text: (database) => database.environments.join(', ') || NONE,
};

export const databasesView: View<Database> = {
  title: 'Databases',
  purpose: 'The MariaDB databases that sites keep their content in. Each has a user of its own.',
  empty: 'No databases yet.',
  columns: [name, dbName, user, size, usedBy],
  details: [
    name,
    { label: 'Host', text: (database) => database.dbHost, copy: true },
    dbName,
    user,
    size,
    usedBy,
    createdColumn,
  ],
  actions: [
    renameDatabase,
    resetDatabasePassword,
    importDatabase,
    disconnectDatabase,
    deleteDatabase,
    deleteDatabaseWithoutBackup,
  ],
};

export const siteDatabasesView: View<Database> = {
  ...databasesView,
  purpose: 'The databases whose logins this site is given.',
  empty: 'No data. No database is connected to this site.',
};
