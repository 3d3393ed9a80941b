import * as z from 'zod';
import { LOG_TYPES, logCursor, logPiece } from '../core/api/logs.ts';
import { cronEvent, machineEvent } from './events.ts';
import {
  boltFolder,
  boltSpec,
  databaseName,
  databaseSpec,
  hostname,
  recordId,
  siteSpec,
} from './specs.ts';

const none = z.object({});
const site = z.object({ siteId: recordId });
const revisions = z.record(z.string(), z.int());

const machineStatus = z.object({
  /** Changes whenever the agent starts, which tells the server to compare revisions again. */
  instance: z.string(),
  /** Why nothing can be hosted here, and what to do. Null when the stack runs. */
  remedy: z.string().nullable(),
  hostname: z.string(),
  ip: z.string().nullable(),
  ipv6: z.string().nullable(),
  httpPort: z.int(),
  httpsPort: z.int(),
  sshPort: z.int(),
  sshHostKey: z.string().nullable(),
  phpVersion: z.string().nullable(),
});

const wordpressInstall = site.extend({
  database: databaseSpec,
  url: z.url(),
  title: z.string(),
  adminUser: z.string(),
  adminEmail: z.string(),
  adminPassword: z.string(),
});

/** Each is `POST /<name>` with JSON both ways. All but `startCronjob` may be repeated without harm. */
export const agentOperations = {
  status: { input: none, output: machineStatus },
  inventory: { input: none, output: z.object({ site: revisions, bolt: revisions }) },
  applySite: { input: siteSpec, output: none },
  applyBolt: { input: boltSpec, output: none },
  removeSite: { input: siteSpec, output: none },
  removeBolt: { input: z.object({ boltId: recordId, folder: boltFolder }), output: none },
  dropDatabase: { input: z.object({ name: databaseName }), output: none },
  /** The SHA-256 fingerprint of the certificate that the edge presents for each name. */
  handshake: {
    input: z.object({ names: z.array(hostname) }),
    output: z.record(z.string(), z.string()),
  },
  pullEvents: {
    input: z.object({ acknowledged: z.int() }),
    output: z.object({ last: z.int().nullable(), events: z.array(machineEvent) }),
  },
  startCronjob: { input: site.extend({ cronjobId: recordId }), output: cronEvent },
  readLog: {
    input: site.extend({
      type: z.enum(LOG_TYPES),
      q: z.string().optional(),
      lines: z.int().min(1),
      after: logCursor.optional(),
    }),
    output: logPiece,
  },
  purge: { input: site, output: z.object({ purged: z.int() }) },
  /** `installed`: it holds the WordPress that uses this database. */
  inspectWebRoot: {
    input: site.extend({ databaseName: databaseName.optional() }),
    output: z.object({ holds: z.enum(['nothing', 'installed', 'files']) }),
  },
  stageWordpress: { input: site, output: z.object({ version: z.string() }) },
  installWordpress: { input: wordpressInstall, output: none },
  discardWordpress: { input: site, output: none },
};

/** `POST /exec` takes this, URI-encoded, in a header. Its body is stdin and its answer frames. */
export const execInput = site.extend({ command: z.array(z.string()).min(1) });
export const EXEC_INPUT_HEADER = 'x-input';

export type AgentOperation = keyof typeof agentOperations;
export type AgentInput<N extends AgentOperation> = z.output<(typeof agentOperations)[N]['input']>;
export type AgentOutput<N extends AgentOperation> = z.output<(typeof agentOperations)[N]['output']>;
export type MachineStatus = z.output<typeof machineStatus>;
export type ExecInput = z.output<typeof execInput>;

/** The machine cannot be reached or cannot work now. The same call may succeed later. (503) */
export class AgentAwayError extends Error {}

/** The agent tried and failed, and left the machine as it was. (422) */
export class AgentRefusal extends Error {}
