import { databasesApi, type Database } from '../api/databases.ts';
import { beingDeleted } from '../api/errors.ts';
import { listAll } from '../client/paging.ts';
import { action, type Fact, type Field, type Subject } from './action.ts';
import { SKIP_BACKUP_FIELD, withoutBackup } from './overwrite.ts';
import { boltSubject, siteSubject, whyDeleted } from './subjects.ts';

export const databaseSubject: Subject<Database> = {
  noun: 'database',
  key: 'databaseId',
  idOf: (database) => database.id,
  nameOf: (database) => database.name,
  describe: (database) => `${database.name} (${database.dbName}, no. ${database.id})`,
  parent: (database) => ({ boltId: database.boltId }),
  impliedBySite: true,
  async find(client, name, within) {
    const found = await listAll(client, databasesApi.list, { ...within, name });
    const numbered = found.filter(({ id }) => `${id}` === name);
    return numbered.length > 0 ? numbered : found;
  },
  search: async (client, q, within) =>
    (await client.call(databasesApi.list, { ...within, q })).rows,
};

/** A database as one of a site's. */
const connectionSubject: Subject<Database> = {
  ...databaseSubject,
  search: undefined,
  parent: (database) => ({ siteId: database.environmentId }),
};

export function databaseFacts({ dbHost, dbName, dbUser, dbPass = '' }: Database): Fact[] {
  return [
    { key: 'dbHost', label: 'Host', value: dbHost },
    { key: 'dbName', label: 'Database name', value: dbName },
    { key: 'dbUser', label: 'Username', value: dbUser },
    { key: 'dbPass', label: 'Password', value: dbPass, once: true },
  ];
}

const nameField: Field<'name'> = {
  name: 'name',
  label: 'Name',
  hint: "A label. MariaDB's own name for it never changes",
  kind: 'text',
};
const passwordField: Field<'password'> = {
  name: 'password',
  label: 'Password',
  hint: 'A random one if empty',
  kind: 'secret',
  optional: true,
};

export const createDatabase = action({
  id: 'databases.create',
  label: 'Create database',
  operation: databasesApi.createInBolt,
  subject: boltSubject,
  fields: [
    nameField,
    passwordField,
    {
      name: 'siteId',
      label: 'Site',
      hint: 'The site that will use it',
      kind: 'pick',
      subject: siteSubject,
      optional: true,
    },
  ],
  picksWithin: (bolt) => ({ boltId: bolt.id }),
  command: { name: 'db create', arguments: ['name'] },
  example: { name: 'shop-staging' },
  blocked: (bolt) => (bolt.status === 'deleting' ? beingDeleted('Bolt') : undefined),
  success: ({ name }) => `The database ${name} has been created.`,
  facts: (_client, database) => databaseFacts(database),
});

const onDatabase = { subject: databaseSubject, operation: databasesApi.update };

export const renameDatabase = action({
  ...onDatabase,
  id: 'databases.rename',
  label: 'Rename database',
  edits: true,
  fields: [nameField],
  command: { name: 'db update', arguments: ['databaseId'] },
  example: { name: 'orders' },
  success: ({ name }) => `The database is now named ${name}.`,
});

export const resetDatabasePassword = action({
  ...onDatabase,
  id: 'databases.resetPassword',
  label: 'Set new password',
  fields: [passwordField],
  fixed: { resetPassword: true },
  command: { name: 'db reset-password', arguments: ['databaseId'] },
  example: { password: 'a new long password' },
  preview: () =>
    'The old one stops working at once. The wp-config.php of a connected site is updated for you.',
  success: ({ name }) => `${name} has a new password.`,
  facts: (_client, database) => databaseFacts(database),
});

export const importDatabase = action({
  id: 'databases.import',
  label: 'Import dump',
  operation: databasesApi.import,
  subject: databaseSubject,
  fields: [
    { name: 'file', label: 'Dump', hint: 'A .sql or .sql.gz file', kind: 'upload' },
    { name: 'replace', label: 'Empty the database first', kind: 'switch' },
    SKIP_BACKUP_FIELD,
  ],
  command: { name: 'db import', arguments: ['databaseId', 'file'] },
  example: { file: 'dump.sql.gz' },
  preview: () => 'Its sites show a maintenance page meanwhile. If the dump fails, nothing changes.',
  reload: (client, _job, { boltId, id }) =>
    client.call(databasesApi.show, { boltId, databaseId: id }),
  success: (_job, { name }) => `The dump has been imported into ${name}.`,
});

export const deleteDatabase = action({
  id: 'databases.delete',
  label: 'Delete database',
  operation: databasesApi.delete,
  subject: databaseSubject,
  fields: [],
  command: { name: 'db delete', arguments: ['databaseId'] },
  example: {},
  confirm: ({ name, environments }) => ({
    question: `This deletes ${name} and all its data${environments.length > 0 ? `, after a last backup. It is used by ${environments.join(', ')}.` : ' for good.'}`,
    typed: name,
  }),
  success: (_job, { name }) => `The database ${name} has been deleted.`,
});

export const deleteDatabaseWithoutBackup = withoutBackup(
  deleteDatabase,
  ({ environments }) => environments.length > 0,
);

export const connectDatabase = action({
  id: 'databases.connect',
  label: 'Connect a database',
  operation: databasesApi.connect,
  subject: siteSubject,
  fields: [
    {
      name: 'databaseIds',
      flag: 'database',
      label: 'Database',
      hint: "One of the Bolt's databases",
      kind: 'pick',
      subject: databaseSubject,
    },
  ],
  picksWithin: (site) => ({ boltId: site.boltId }),
  also: (site) => ({ environmentIds: [site.id] }),
  command: { name: 'db connect', arguments: ['databaseIds'] },
  example: { databaseIds: 'orders' },
  blocked: whyDeleted,
  success: (_nothing, { title }) => `${title} now has the database's login.`,
});

export const disconnectDatabase = action({
  id: 'databases.disconnect',
  label: 'Remove relation',
  operation: databasesApi.disconnect,
  subject: connectionSubject,
  fields: [],
  also: ({ id, environmentId }) => ({ databaseIds: [id], environmentIds: [environmentId] }),
  command: { name: 'db disconnect', arguments: ['databaseId'] },
  example: {},
  offered: ({ environmentId }) => environmentId !== undefined,
  confirm: ({ name }) => ({
    question: `The site is no longer given the login of ${name}. A password that it has saved works until you set a new one. Remove the relation?`,
  }),
  success: (_nothing, { name }) => `${name} is no longer connected to the site.`,
});
