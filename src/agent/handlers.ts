import { pipeline } from 'node:stream/promises';
import type {
  AgentInput,
  AgentOperation,
  AgentOutput,
  AgentStream,
  Report,
  StreamInput,
} from '../host/operations.ts';
import { backupHandlers, downloadBackup } from './backups/handlers.ts';
import { applyBolt, removeBolt } from './bolt-lifecycle.ts';
import { componentHandlers } from './components/handlers.ts';
import { deployHandlers } from './deploy/handlers.ts';
import { lastingFacts, presentFacts } from './facts.ts';
import { goingLiveHandlers } from './going-live/handlers.ts';
import { ownLogFiles } from './logs/log-files.ts';
import { phpLogFiles } from './logs/php-log.ts';
import { readLog } from './logs/reading.ts';
import { mailHandlers } from './mail/handlers.ts';
import { malwareHandlers } from './malware/handlers.ts';
import { QuarantinedFile } from './malware/quarantine.ts';
import { importDump } from './mariadb/import.ts';
import { exportSite } from './moving/export.ts';
import { movingHandlers } from './moving/handlers.ts';
import { overwriteHandlers } from './overwrite/handlers.ts';
import { overwriteStreamHandlers } from './overwrite/streams.ts';
import { Tracked } from './processes/tracked.ts';
import { repairMachine, repairSite } from './rebuild.ts';
import { relocationHandlers, relocationStreamHandlers } from './relocation/handlers.ts';
import { requireSite } from './require-site.ts';
import { execInSite, type Streams } from './sandbox/exec.ts';
import { applySite, removeSite } from './site-lifecycle.ts';
import type { Stack } from './stack.ts';
import { downSites } from './statistics/probes.ts';
import { wordpressHandlers } from './wordpress/handlers.ts';

/** Those that are answered even when there is no stack are not among these. */
export type StackOperation = Exclude<AgentOperation, 'status' | 'renewCertificate'>;

export type StackHandlers = {
  readonly [Name in StackOperation]: (
    input: AgentInput<Name>,
    signal: AbortSignal,
    report: (report: Report) => void,
  ) => Promise<AgentOutput<Name> | void> | AgentOutput<Name>;
};

export type StreamHandlers = {
  readonly [Name in AgentStream]: (input: StreamInput<Name>, streams: Streams) => Promise<void>;
};

export function streamHandlers(stack: Stack): StreamHandlers {
  return {
    ...relocationStreamHandlers(stack),
    exec: ({ siteId, command }, streams) =>
      execInSite(stack.sandboxes, requireSite(stack, siteId), command, streams),
    openDatabase: ({ name, ...terminal }, streams) =>
      stack.databaseClients.shell(name, terminal, streams),
    exportDatabase: ({ name, gzip }, streams) => stack.databaseClients.export(name, gzip, streams),
    downloadBackup: (stored, streams) => downloadBackup(stack, stored, streams),
    ...overwriteStreamHandlers(stack),
    exportSite: ({ siteId }, streams) => exportSite(stack, requireSite(stack, siteId), streams),
    readQuarantined: async (file, { output }) =>
      pipeline(new QuarantinedFile(stack.machine, file).read(), output),
    async upload({ upload }, { input, output }) {
      await stack.uploads.receive(upload, input);
      output.end();
    },
  };
}

export function stackHandlers(stack: Stack): StackHandlers {
  const { sites, bolts, databases, cache, machine, turns } = stack;
  let lasting: ReturnType<typeof lastingFacts> | undefined;

  return {
    ...mailHandlers(stack, (siteId) => requireSite(stack, siteId)),
    ...goingLiveHandlers(stack, (siteId) => requireSite(stack, siteId)),
    ...backupHandlers(stack),
    ...overwriteHandlers(stack),
    ...malwareHandlers(stack),
    ...componentHandlers(stack),
    ...relocationHandlers(stack),
    inventory: () => ({
      site: sites.revisions(),
      bolt: bolts.revisions(),
      machine: stack.machines.revisions(),
      forward: stack.forwards.revisions(),
    }),
    health: async () => ({
      facts: { ...(await (lasting ??= lastingFacts(machine))), ...(await presentFacts(stack)) },
      downSites: downSites(stack),
    }),
    firewallProblem: ({ siteId = 0 }) => ({
      problem: stack.firewall.problem(),
      guarded: sites.get(siteId)?.domains.flatMap(({ name, firewall }) => (firewall ? name : [])),
    }),
    top: (input) => stack.traffic.top(input),
    async restartDaemon({ daemon }) {
      await stack.daemons.find(({ name }) => name === daemon)?.restart();
      lasting = undefined;
    },
    readDaemonLog: ({ daemon, ...query }) =>
      readLog(ownLogFiles(Tracked.logPath(machine.layout, daemon)), query),
    repairMachine: async () => ({ drift: await turns.take('machine', () => repairMachine(stack)) }),
    repairSite: async (spec) => ({
      drift: await turns.take(`site ${spec.id}`, () => repairSite(stack, spec)),
    }),
    applyMachine: (spec) =>
      turns.take('machine', () =>
        stack.machines.replace(
          spec,
          () => stack.edge.block(spec),
          (previous) => stack.edge.block(previous),
        ),
      ),
    applySite: (spec) => turns.take(`site ${spec.id}`, () => applySite(stack, spec)),
    removeSite: (spec) => turns.take(`site ${spec.id}`, () => removeSite(stack, spec)),
    applyBolt: (spec) => applyBolt(stack, spec),
    removeBolt: (input) => removeBolt(stack, input),
    dropDatabase: ({ name }) => stack.journal.drop(name),
    databaseSizes: ({ names }) => databases.sizes(names),
    measureBolt: ({ boltId }) => stack.diskUse.measureBolt(boltId),
    importDatabase: (input, signal, report) =>
      importDump(stack, input, signal, report).finally(() => stack.diskUse.expire()),
    endImport: ({ name, upload }) =>
      stack.journal.inTurn(name, () => stack.uploads.discard(upload)),
    ...movingHandlers(stack),
    ...deployHandlers(stack),
    handshake: ({ names }) => stack.edge.presented(names),
    async pullEvents({ acknowledged }) {
      // A full disk is reported by the round that saves.
      await Promise.allSettled([stack.counters.save(true), stack.firewall.flagged.save(true)]);
      return stack.spool.pull(acknowledged);
    },
    startCronjob({ siteId, cronjobId }) {
      const spec = requireSite(stack, siteId);
      const job = spec.cronjobs.find(({ id }) => id === cronjobId);
      if (!job) throw new Error(`Cronjob ${cronjobId} is not on this machine.`);
      return stack.cron.start(spec, job, true);
    },
    async readLog({ siteId, type, ...query }) {
      const spec = requireSite(stack, siteId);
      return readLog(
        type === 'php' ? phpLogFiles(stack.sandboxes, spec) : await stack.logs.files(siteId, type),
        query,
      );
    },
    purge: async ({ siteId, ...purge }) => ({
      purged: await cache.purge(requireSite(stack, siteId), purge),
    }),
    restartPhp: ({ siteId, resetOpcache }) =>
      stack.php[resetOpcache ? 'resetOpcache' : 'restart'](requireSite(stack, siteId)),
    ...wordpressHandlers(stack),
  };
}
