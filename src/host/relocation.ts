import * as z from 'zod';
import { SECOND } from '../core/rules/dates.ts';
import {
  boltFolder,
  boltSpec,
  databaseName,
  forwardKey,
  hostname,
  pemBlocks,
  recordId,
  siteSpec,
} from './specs.ts';

const none = z.object({});
const bolt = z.object({ boltId: recordId });
const site = z.object({ siteId: recordId });
const database = z.object({ name: databaseName });

/** Each try at the last sync has a key of its own, so that none can end another's pause. */
const pause = bolt.extend({ key: z.uuid() });

/** A pause that is not sealed ends by itself when the panel has been silent for this long. */
export const PAUSE_LEASE = 30 * SECOND;

/** The edge's certificates must fit into one command of HAProxy's. */
export const MOST_FORWARD_TARGETS = 20;

/** How one edge reaches another, and knows it. */
const otherEdge = z.object({
  address: z.union([z.ipv4(), z.ipv6()]),
  port: z.int().min(1).max(65535),
  certificate: pemBlocks,
});

/** What a machine that a Bolt has left needs in order to pass its visitors on. */
export const forwardSpec = z.object({
  id: recordId,
  revision: z.int().min(1),
  /** Absent once nothing is forwarded. */
  to: otherEdge.extend({ key: forwardKey }).optional(),
  names: z.array(z.object({ name: hostname, certificate: pemBlocks.optional() })),
});

export const tableDigests = z.array(
  z.object({
    name: z.string(),
    definition: z.string(),
    nextId: z.string().nullable(),
    /** How many values of its key make one range. */
    width: z.string().regex(/^[1-9]\d*$/),
    ranges: z.record(z.string().regex(/^-?\d+$/), z.string()),
  }),
);

/** A file that the agent keeps for a site, outside its folder. */
const keptFile = site.extend({
  kind: z.enum(['quarantine', 'logs']),
  name: z.string().regex(/^\w[\w.-]*$/),
});

export const relocationOperations = {
  /** `now` is in seconds, by the clock that dates the machine's files. */
  surveyMachine: {
    input: none,
    output: z.object({ now: z.int(), freeBytes: z.number(), edgeCertificate: pemBlocks }),
  },
  /** Why visitors could not be forwarded there, if so. */
  tryEdge: { input: otherEdge, output: z.object({ problem: z.string().nullable() }) },
  /** Makes room for a Bolt, of which nothing runs until its real specs come. */
  expectBolt: { input: z.object({ bolt: boltSpec, sites: z.array(siteSpec) }), output: none },
  /** What an expected database holds so far. It is left with nothing but tables. */
  digestTables: { input: database, output: z.object({ tables: tableDigests }) },
  listKeptFiles: {
    input: keptFile.omit({ name: true }),
    output: z.object({ files: z.array(keptFile) }),
  },
  /** Ends cron, logins and commands. Visitors notice nothing yet. */
  quietBolt: { input: pause, output: none },
  /** Makes visitors wait, and answers once nothing can write. */
  closeBolt: { input: pause, output: none },
  keepPaused: { input: pause, output: none },
  /** Fails unless the pause has held throughout. From now on only `resumeBolt` ends it. */
  sealBolt: { input: pause, output: none },
  /** Without a key it ends any pause. */
  resumeBolt: { input: pause.partial({ key: true }), output: none },
  /** Removes a Bolt that is only expected, or sealed. */
  clearBolt: {
    input: bolt.extend({ folder: boltFolder, databases: z.array(databaseName) }),
    output: none,
  },
  applyForward: { input: forwardSpec, output: none },
  /** Whether mail of these sites, or any event, has yet to be pulled. */
  hasLeftovers: {
    input: z.object({ siteIds: z.array(recordId) }),
    output: z.object({ found: z.boolean() }),
  },
};

/** `isLast`: nothing writes any more, so the copy must be exact. */
const pass = { isLast: z.boolean() };

/** All answer in frames. What a sender prints is its receiver's input. */
export const relocationStreams = {
  /** These two also talk the other way. Files that have changed `since` are compared by content. */
  sendFiles: site.extend({ since: z.int().min(0) }),
  receiveFiles: site.extend(pass),
  /** The body is the receiver's `tableDigests`. */
  sendTables: database.extend(pass),
  receiveTables: database,
  sendKeptFile: keptFile,
  receiveKeptFile: keptFile,
};

export type OtherEdge = z.output<typeof otherEdge>;
export type ForwardSpec = z.output<typeof forwardSpec>;
export type TableDigests = z.output<typeof tableDigests>;
export type KeptFile = z.output<typeof keptFile>;
