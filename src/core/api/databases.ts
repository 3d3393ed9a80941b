import * as z from 'zod';
import { newPassword, shortText } from '../rules/names.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import { hasControlCharacters } from '../rules/text.ts';
import { flag, id, idList, listInput, searchText, uploadName, wholeNumber } from './inputs.ts';
import { jobResource } from './jobs.ts';
import { operation } from './operation.ts';
import { download, nothing, one, page, stream } from './output.ts';
import { skipBackup } from './overwrite.ts';

const database = z.object({
  id: z.int(),
  name: z.string(),
  boltId: z.int(),
  dbHost: z.string(),
  dbName: z.string(),
  dbUser: z.string(),
  dbPass: z.string().optional().describe('Only in the answer that sets it'),
  size: z.number().nullable().describe('In MiB, as last measured'),
  environments: z.array(z.string()).describe('The titles of the sites that use it'),
  environmentIds: z.array(z.int()),
  environmentId: z.int().optional().describe('The site that a list was narrowed to'),
  createdAt: z.string(),
  permissions: z.array(z.enum(PERMISSIONS)),
});

export type Database = z.output<typeof database>;

export const databaseResource = { type: 'databases', schema: database };

const password = newPassword.refine(
  (text) => !hasControlCharacters(text),
  'The password must be one line of plain text.',
);
const databaseInput = z.object({ boltId: id, databaseId: id });
const terminalSize = wholeNumber(1, 1000).optional();

const ONE = 'bolts/{boltId}/databases/{databaseId}';
const list = {
  method: 'GET',
  output: page(databaseResource),
  danger: 'read',
  topics: ['databases'],
} as const;
const manage = {
  access: { for: 'database', needs: 'database.manage' },
  output: one(databaseResource),
  danger: 'change',
  topics: ['databases', 'bolts'],
  secrets: ['password'],
} as const;
const asJob = {
  ...manage,
  output: one(jobResource),
  status: 202,
  topics: ['databases', 'bolts', 'jobs'],
} as const;
const create = {
  ...manage,
  summary: 'Create a database, with a user of its own',
  method: 'POST',
  access: { for: 'bolt', needs: 'database.manage' },
  input: z.object({
    boltId: id,
    name: shortText,
    password: password.optional().describe('A random one if absent'),
    siteId: id.optional().describe('A site to connect it to'),
  }),
  status: 201,
} as const;
const relate = {
  ...manage,
  method: 'POST',
  access: { for: 'caller' },
  input: z.object({ databaseIds: idList, environmentIds: idList }),
  output: nothing,
} as const;

export const databasesApi = {
  list: operation({
    ...list,
    id: 'databases.list',
    summary: 'List databases',
    path: 'databases',
    access: { for: 'caller' },
    input: listInput.extend({
      serverId: id.optional(),
      boltId: id.optional(),
      siteId: id.optional(),
      name: searchText.optional().describe('An exact name, or an id'),
    }),
  }),
  listInBolt: operation({
    ...list,
    id: 'databases.listInBolt',
    summary: "List a Bolt's databases",
    path: 'bolts/{boltId}/databases',
    access: { for: 'bolt', needs: 'database.read' },
    input: listInput.extend({ boltId: id }),
  }),
  listInSite: operation({
    ...list,
    id: 'databases.listInSite',
    summary: 'List the databases that a site uses',
    path: 'environments/{siteId}/databases',
    access: { for: 'site', needs: 'database.read' },
    input: listInput.extend({ siteId: id }),
  }),
  show: operation({
    ...list,
    id: 'databases.show',
    summary: 'Show a database',
    path: ONE,
    access: { for: 'database', needs: 'database.read' },
    input: databaseInput,
    output: one(databaseResource),
  }),
  create: operation({ ...create, id: 'databases.create', path: 'databases' }),
  createInBolt: operation({
    ...create,
    id: 'databases.createInBolt',
    path: 'bolts/{boltId}/databases',
  }),
  update: operation({
    ...manage,
    id: 'databases.update',
    summary: 'Rename a database, or give it a new password',
    method: 'PUT',
    path: ONE,
    input: databaseInput.extend({
      name: shortText.optional(),
      password: password.optional(),
      resetPassword: flag.optional().describe('Set a random password, unless one is given'),
    }),
  }),
  delete: operation({
    ...asJob,
    id: 'databases.delete',
    summary: 'Delete a database and its user',
    method: 'DELETE',
    path: ONE,
    input: databaseInput.extend({ skipBackup }),
    danger: 'destroy',
  }),
  connect: operation({
    ...relate,
    id: 'databases.connect',
    summary: 'Give sites the logins of databases in their Bolt',
    path: 'databases/connect',
  }),
  disconnect: operation({
    ...relate,
    id: 'databases.disconnect',
    summary: 'Take those logins away again',
    path: 'databases/disconnect',
  }),
  export: operation({
    ...manage,
    id: 'databases.export',
    summary: 'Download a dump',
    method: 'GET',
    path: `${ONE}/export`,
    input: databaseInput.extend({ gzip: flag.default(false) }),
    output: download,
    danger: 'read',
  }),
  import: operation({
    ...asJob,
    id: 'databases.import',
    summary:
      "Run the dump, plain or gzip, that is the request's body. If it fails, nothing changes",
    method: 'POST',
    path: `${ONE}/import`,
    input: databaseInput.extend({
      file: uploadName.default('a dump'),
      replace: flag.default(false).describe('Empty the database first'),
      skipBackup,
    }),
    rawBody: true,
  }),
  shell: operation({
    ...manage,
    id: 'databases.shell',
    summary: "Run MariaDB's client as the database's user; the request's body is its input",
    method: 'POST',
    path: `${ONE}/shell`,
    input: databaseInput.extend({
      columns: terminalSize.describe('With `rows`, gives it a terminal'),
      rows: terminalSize,
    }),
    output: stream,
  }),
};
