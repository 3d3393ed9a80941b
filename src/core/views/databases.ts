import type { Database } from '../api/databases.ts';
import { NONE, type View } from './view.ts';

export const databasesView: View<Database> = {
  title: 'Databases',
  purpose: 'The MariaDB databases that sites keep their content in.',
  empty: 'No databases. Installing WordPress makes one.',
  columns: [
    { label: 'Name', text: (database) => database.name },
    { label: 'Database', text: (database) => database.dbName, copy: true },
    { label: 'User', text: (database) => database.dbUser, copy: true },
    { label: 'Host', text: (database) => database.dbHost, dim: true },
    { label: 'Used by', text: (database) => database.environments.join(', ') || NONE },
  ],
};
