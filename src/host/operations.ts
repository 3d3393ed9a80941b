import * as z from 'zod';
import { busy } from '../core/api/cloud.ts';
import { LOG_TYPES, logPiece, logQuery } from '../core/api/logs.ts';
import { DAEMONS, machineFacts } from '../core/api/servers.ts';
import { branchName, commitHash, deployPlan, gitUrl } from '../core/rules/git.ts';
import { phpRuntime } from '../core/rules/php.ts';
import { backupOperations, holdingsOperations, storedBackup } from './backups.ts';
import { componentOperations } from './components.ts';
import { cronEvent, machineEvent, measured } from './events.ts';
import { firewallOperations } from './firewall.ts';
import { goingLiveOperations } from './going-live.ts';
import { mailOperations } from './mail.ts';
import { malwareOperations, quarantined } from './malware.ts';
import { movingOperations } from './moving.ts';
import { overwriteOperations, overwriteStreams } from './overwrite.ts';
import { relocationOperations, relocationStreams } from './relocation.ts';
import {
  boltFolder,
  boltSpec,
  databaseName,
  databaseSpec,
  hostname,
  machineSpec,
  purge,
  recordId,
  siteSpec,
} from './specs.ts';

const none = z.object({});
const site = z.object({ siteId: recordId });
const revisions = z.record(z.string(), z.int());

const machineStatus = z.object({
  /** Changes whenever the agent starts, which tells the server to compare revisions again. */
  instance: z.string(),
  version: z.string(),
  /** Why nothing can be hosted here, and what to do. Null when the stack runs. */
  remedy: z.string().nullable(),
  ip: z.string().nullable(),
  ipv6: z.string().nullable(),
  httpPort: z.int(),
  httpsPort: z.int(),
  sshPort: z.int(),
  sshHostKey: z.string().nullable(),
  /** The first is the default. */
  phpRuntimes: z.array(phpRuntime),
});

const wordpressInstall = site.extend({
  database: databaseSpec,
  url: z.url(),
  title: z.string(),
  adminUser: z.string(),
  adminEmail: z.string(),
  adminPassword: z.string(),
});

const daemon = z.object({ daemon: z.enum(DAEMONS) });
const drift = z.object({ drift: z.array(z.string()) });
const upload = z.uuid();
const database = z.object({ name: databaseName });

/** A line of known_hosts. */
export const pinnedKey = z
  .string()
  .max(2000)
  .regex(/^[\w.:[\]-]+ [\w@.-]+ [A-Za-z0-9+/=]+$/);
const hostKeys = z.array(pinnedKey).max(50);
const remote = z.object({
  url: gitUrl,
  branch: branchName,
  privateKey: z.string().optional(),
  hostKeys,
});
/** A failure is an answer too, since a host's key is pinned even when ours is refused. */
const contact = z.object({
  hostKeys,
  failure: z.string().optional(),
  commit: commitHash.optional(),
  message: z.string().optional(),
});
const release = site.extend({ releaseId: recordId, plan: deployPlan });

/** Each is `POST /<name>` with JSON, and is answered in lines of `AgentAnswer`. All but `startCronjob` and the mail's may be repeated without harm. */
export const agentOperations = {
  ...firewallOperations,
  ...mailOperations,
  ...goingLiveOperations,
  ...backupOperations,
  ...holdingsOperations,
  ...overwriteOperations,
  ...malwareOperations,
  ...componentOperations,
  ...relocationOperations,
  status: { input: none, output: machineStatus },
  /** The machine's own, for mutual TLS. */
  renewCertificate: { input: z.object({ certificate: z.string() }), output: none },
  inventory: {
    input: none,
    output: z.object({ site: revisions, bolt: revisions, machine: revisions, forward: revisions }),
  },
  health: { input: none, output: z.object({ facts: machineFacts, downSites: z.array(recordId) }) },
  /** A site's name is its id. */
  top: {
    input: z.object({ minutes: z.int().min(1), limit: z.int().min(1) }),
    output: z.object({ sites: z.array(busy), addresses: z.array(busy), userAgents: z.array(busy) }),
  },
  restartDaemon: { input: daemon, output: none },
  readDaemonLog: { input: daemon.extend(logQuery.shape), output: logPiece },
  repairMachine: { input: none, output: drift },
  repairSite: { input: siteSpec, output: drift },
  applyMachine: { input: machineSpec, output: none },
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
    input: site.extend({ type: z.enum(LOG_TYPES), ...logQuery.shape }),
    output: logPiece,
  },
  purge: { input: purge.extend(site.shape), output: z.object({ purged: z.int() }) },
  restartPhp: { input: site.extend({ resetOpcache: z.boolean() }), output: none },
  /** `cronScript` is null without a WordPress, and `changed` where the step cannot be done. */
  optimizeWordpress: {
    input: site.extend({ step: z.enum(['plugin', 'config']) }),
    output: z.object({
      cronScript: z.enum(['wp-cron.php', 'wp/wp-cron.php']).nullable(),
      changed: z.boolean().nullable(),
    }),
  },
  /** `installed`: it holds the WordPress that uses this database. */
  inspectWebRoot: {
    input: site.extend({ databaseName: databaseName.optional() }),
    output: z.object({ holds: z.enum(['nothing', 'installed', 'files']) }),
  },
  stageWordpress: { input: site, output: z.object({ version: z.string() }) },
  installWordpress: { input: wordpressInstall, output: none },
  discardWordpress: { input: site, output: none },
  ...movingOperations,
  /** In KiB. */
  databaseSizes: {
    input: z.object({ names: z.array(databaseName) }),
    output: z.record(z.string(), z.int()),
  },
  measureBolt: { input: z.object({ boltId: recordId }), output: measured },
  importDatabase: {
    input: database.extend({ upload, replace: z.boolean(), siteIds: z.array(recordId) }),
    output: none,
  },
  /** Answers once a broken-off import has been undone. */
  endImport: { input: database.extend({ upload }), output: none },
  testRepository: { input: site.extend({ remote }), output: contact },
  /** `kept`: nothing was fetched, since the machine still has that release. */
  fetchRelease: {
    input: release.extend({
      remote: remote.optional(),
      ref: branchName.optional(),
      upload: upload.optional(),
    }),
    output: contact.extend({ kept: z.boolean().optional() }),
  },
  placeRelease: { input: release, output: none },
  buildRelease: { input: release, output: none },
  publishRelease: { input: release, output: none },
  /** Whether an atomic release is the one that serves. */
  findRelease: { input: release, output: z.object({ isLive: z.boolean() }) },
  /** Removes what no kept release needs. `changed`: visitors must now get the new files. */
  endDeploy: {
    input: release.extend({ changed: z.boolean(), upload: upload.optional() }),
    output: none,
  },
};

/** These take their input, URI-encoded, in a header, so that bytes can flow both ways. */
export const agentStreams = {
  ...relocationStreams,
  /** The body is stdin, and the answer frames. */
  exec: site.extend({ command: z.array(z.string()).min(1) }),
  /** The same. */
  openDatabase: database.extend({
    columns: z.int().min(1).optional(),
    rows: z.int().min(1).optional(),
  }),
  exportDatabase: database.extend({ gzip: z.boolean() }),
  /** As a gzipped tar. */
  downloadBackup: storedBackup,
  ...overwriteStreams,
  exportSite: site,
  readQuarantined: quarantined,
  /** Keeps the body for a job. */
  upload: z.object({ upload }),
};
export const STREAM_INPUT_HEADER = 'x-input';

export interface Report {
  readonly line?: string;
  readonly percent?: number;
}

/** Any number of reports, and then a result or a failure. */
export type AgentAnswer =
  | { readonly report: Report }
  | { readonly result: unknown }
  | { readonly message: string; readonly away: boolean };

export type AgentOperation = keyof typeof agentOperations;
export type AgentInput<N extends AgentOperation> = z.output<(typeof agentOperations)[N]['input']>;
export type AgentOutput<N extends AgentOperation> = z.output<(typeof agentOperations)[N]['output']>;
export type MachineStatus = z.output<typeof machineStatus>;
export type AgentStream = keyof typeof agentStreams;
export type StreamInput<N extends AgentStream> = z.output<(typeof agentStreams)[N]>;
export type Remote = z.output<typeof remote>;
export type Contact = z.output<typeof contact>;
export type Release = z.output<typeof release>;

/** The machine cannot be reached or cannot work now. The same call may succeed later. (503) */
export class AgentAwayError extends Error {}

/** In the message of each failure that a full disk may have caused. */
export const DISK_FULL = "The server's disk is full.";

/** The agent tried and failed, and left the machine as it was. (422) */
export class AgentRefusal extends Error {}
