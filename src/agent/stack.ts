import { rm } from 'node:fs/promises';
import type { Server } from 'node:http';
import { join } from 'node:path';
import { HOUR, MINUTE, SECOND } from '../core/rules/dates.ts';
import { forwardSpec, type ForwardSpec } from '../host/relocation.ts';
import {
  boltSpec,
  machineSpec,
  siteSpec,
  type BoltSpec,
  type MachineSpec,
  type SiteSpec,
} from '../host/specs.ts';
import { readOrCreateSecret } from '../system/files.ts';
import { closeServer } from '../system/sockets.ts';
import { type Loop, repeat, Turns } from '../system/waiting.ts';
import { Restic } from './backups/restic.ts';
import { removeDumps } from './backups/take.ts';
import { Cache } from './cache/varnish.ts';
import { Cron } from './cron/cron.ts';
import { markFormat } from './data-format.ts';
import { Edge } from './edge/edge.ts';
import { Firewall } from './firewall/firewall.ts';
import type { Leaving } from './forwarding/tables.ts';
import { prepareLayout } from './layout.ts';
import { Quotas } from './limits/quotas.ts';
import { reportUnenforced, withdrawReport } from './limits/report.ts';
import { receiveAccessLog } from './logs/access-log.ts';
import { rotatePhpLog } from './logs/php-log.ts';
import { SiteLogs } from './logs/site-logs.ts';
import type { Machine } from './machine.ts';
import { PostOffice } from './mail/post-office.ts';
import { MailSockets } from './mail/sockets.ts';
import { Maintenance } from './maintenance.ts';
import { writeScanner } from './malware/scripts.ts';
import { DatabaseClients } from './mariadb/clients.ts';
import { ConnectionLimits } from './mariadb/connections.ts';
import { Databases } from './mariadb/databases.ts';
import { Journal } from './mariadb/journal.ts';
import { nginxDaemon } from './origin/nginx.ts';
import { PhpPool } from './php/pool.ts';
import { startWakeServer } from './php/wake-server.ts';
import type { Daemon } from './processes/daemon.ts';
import { Tracked } from './processes/tracked.ts';
import { relayDaemons } from './relays.ts';
import { Pauses } from './relocation/pauses.ts';
import { Commits } from './replace/commits.ts';
import { Replacements } from './replace/replacements.ts';
import { Sandboxes } from './sandbox/sandboxes.ts';
import { writeSiteConfig } from './sandbox/site-config.ts';
import { SpecStore } from './spec-store.ts';
import { Spool } from './spool.ts';
import { hostKey } from './ssh/daemon.ts';
import { Ssh } from './ssh/ssh.ts';
import { Counters } from './statistics/counters.ts';
import { DiskUse } from './statistics/disk-use.ts';
import { countDowntime, probeSites } from './statistics/probes.ts';
import { RecentTraffic } from './statistics/recent-traffic.ts';
import { Uploads } from './uploads.ts';
import { WordpressInstaller } from './wordpress/installer.ts';

const SUPERVISION_PAUSE = 500;

/** Everything that runs on a hosting machine, started and stopped as one. */
export class Stack {
  readonly sandboxes: Sandboxes;
  readonly php: PhpPool;
  readonly cache: Cache;
  readonly edge: Edge;
  readonly firewall: Firewall;
  readonly databases: Databases;
  readonly connections: ConnectionLimits;
  readonly databaseClients: DatabaseClients;
  readonly maintenance: Maintenance;
  readonly commits: Commits;
  readonly journal: Journal;
  readonly replacements = new Replacements(this);
  readonly pauses = new Pauses(this);
  readonly forwards: SpecStore<ForwardSpec>;
  /** For changes to one site, Bolt or machine. */
  readonly turns = new Turns();
  readonly restic: Restic;
  readonly uploads: Uploads;
  readonly wordpress: WordpressInstaller;
  readonly logs: SiteLogs;
  readonly counters: Counters;
  readonly diskUse = new DiskUse(this);
  readonly traffic = new RecentTraffic();
  /** How many in a row, by site. */
  readonly failedProbes = new Map<number, number>();
  readonly cron: Cron;
  readonly postOffice: PostOffice;
  readonly mailSockets: MailSockets;
  readonly ssh: Ssh;
  sshHostKey?: string;
  private stopAccessLog?: () => Promise<void>;
  readonly daemons: readonly Daemon[];
  private readonly supervised: readonly Daemon<string>[];
  private loops: Loop[] = [];
  private wakeServer?: Server;

  private constructor(
    readonly machine: Machine,
    readonly sites: SpecStore<SiteSpec>,
    readonly bolts: SpecStore<BoltSpec>,
    readonly machines: SpecStore<MachineSpec>,
    readonly spool: Spool,
    readonly quotas: Quotas,
    rootPassword: string,
  ) {
    this.sandboxes = new Sandboxes(machine);
    this.logs = new SiteLogs(machine);
    this.ssh = new Ssh(machine, this.sandboxes);
    this.cron = new Cron(machine, this.sandboxes, spool, this.logs);
    this.postOffice = new PostOffice(machine, this.logs);
    this.mailSockets = new MailSockets(machine, this.postOffice, (siteId) => sites.get(siteId));
    this.php = new PhpPool(machine, this.sandboxes, (siteId) =>
      this.pauses.isClosed(sites.get(siteId)) ? undefined : sites.get(siteId),
    );
    this.forwards = new SpecStore(machine.layout.forwardSpecs);
    this.counters = new Counters(machine, spool);
    this.cache = new Cache(machine, async ({ id: siteId, domains }, purge) => {
      if (domains.some(({ cdn }) => cdn === 'cloudflare'))
        await spool.add({ kind: 'purge', siteId, purge });
    });
    this.edge = new Edge(machine, sites.all(), () => this.leaving(), machines.all()[0]);
    // The edge still sends it a domain's visitors for a moment after the spec has changed.
    this.firewall = new Firewall(machine, spool, () => [
      ...sites.all(),
      ...this.edge.routedSites(),
    ]);
    this.databases = new Databases(machine, rootPassword);
    this.connections = new ConnectionLimits(this.databases, bolts);
    this.databaseClients = new DatabaseClients(machine, this.sandboxes, bolts, this.connections);
    this.maintenance = new Maintenance(machine.layout.maintenance);
    this.commits = new Commits(machine.layout.commits);
    this.journal = new Journal(
      machine,
      this.databases,
      this.databaseClients,
      this.maintenance,
      this.commits,
    );
    this.restic = new Restic(machine);
    this.uploads = new Uploads(machine);
    this.wordpress = new WordpressInstaller(machine, this.sandboxes);
    this.daemons = [
      this.edge.daemon,
      this.cache.daemon,
      nginxDaemon(machine),
      this.databases.daemon,
      this.ssh.daemon,
      this.firewall.daemon,
    ];
    this.supervised = [...this.daemons, ...relayDaemons(machine)];
  }

  /** If any part fails, all are stopped again, unless they were serving before. */
  static async start(machine: Machine): Promise<Stack> {
    const { layout, ids, log } = machine;
    await prepareLayout(layout, ids);
    await markFormat(machine.settings);
    await writeScanner(machine);
    const sites = new SpecStore<SiteSpec>(layout.siteSpecs);
    const bolts = new SpecStore<BoltSpec>(layout.boltSpecs);
    const machines = new SpecStore<MachineSpec>(layout.machineSpecs);
    await Promise.all([
      sites.load(siteSpec, log),
      bolts.load(boltSpec, log),
      machines.load(machineSpec, log),
    ]);
    const rootPassword = await readOrCreateSecret(join(layout.state, 'mariadb.password'));
    const stack = new Stack(
      machine,
      sites,
      bolts,
      machines,
      await Spool.open(layout.spool),
      await Quotas.open(machine),
      rootPassword,
    );
    const wasServing = (await Tracked.find(layout, 'haproxy'))?.alive ?? false;
    try {
      await stack.bringUp(wasServing);
      return stack;
    } catch (error) {
      await (wasServing ? stack.detach() : stack.stop());
      throw error;
    }
  }

  /** Lets go of the daemons, which serve on until the next agent adopts them. */
  async detach(): Promise<void> {
    this.diskUse.stop();
    await Promise.all(this.loops.map((loop) => loop.stop()));
    if (this.wakeServer) await closeServer(this.wakeServer);
    await this.cron.end('The hosting machine stopped during the run.');
    await this.sandboxes.endCommands();
    await this.mailSockets.closeAll();
    await Promise.all([this.stopAccessLog?.(), this.firewall.close()]);
    await Promise.allSettled([this.logs.flush(), this.counters.save()]);
  }

  async stop(): Promise<void> {
    await this.edge.daemon.stop();
    await this.detach();
    await this.php.close();
    await Promise.all(this.supervised.map((daemon) => daemon.stop()));
    await this.machine.groups.close();
    await withdrawReport(this.machine);
  }

  leaving(): Leaving {
    const paused = this.sites.all().filter((spec) => this.pauses.isClosed(spec));
    return { forwards: this.forwards.all(), paused: paused.map(({ key }) => key) };
  }

  /** Groups do not outlast the machine's restart, and quotas may have been turned on since the last start. */
  private async setLimits(): Promise<void> {
    const { groups, log } = this.machine;
    await reportUnenforced(this.machine, { ...groups.lacking, quota: this.quotas.lacking });
    for (const spec of this.sites.all())
      await groups
        .apply(spec)
        .catch((error: unknown) => log.error(`Site ${spec.id} has no cgroup`, error));
    for (const bolt of this.bolts.all()) await this.quotas.limit(bolt);
  }

  private openSites(): SiteSpec[] {
    return this.sites
      .all()
      .filter((spec) => !this.maintenance.isClosed(spec.id) && !this.pauses.has(spec));
  }

  private async rotatePhpLogs(): Promise<void> {
    for (const spec of this.php.awake()) await rotatePhpLog(this.sandboxes, spec);
  }

  /** The edge comes last, so that no visitor finds half a stack. */
  private async startDaemons(): Promise<void> {
    const behind = this.supervised.filter((daemon) => daemon !== this.edge.daemon);
    await Promise.all(behind.map((daemon) => daemon.start()));
    // Only a reload makes it let go of a cache that has been replaced, and of a change that was never kept.
    const cutShort = [this.sites, this.bolts, this.machines, this.forwards].flatMap(
      (store) => store.cutShort,
    );
    await this.edge.daemon.start({
      reload: this.cache.daemon.hasPredecessor || cutShort.length > 0,
    });
    for (const path of cutShort) await rm(path);
  }

  private async bringUp(wasServing: boolean): Promise<void> {
    const { settings, log } = this.machine;
    for (const spec of this.sites.all()) await writeSiteConfig(this.machine, spec);
    await this.postOffice.queue.load();
    for (const spec of this.sites.all()) await this.mailSockets.open(spec);
    await this.setLimits();
    this.sshHostKey = await hostKey(this.machine);
    await this.forwards.load(forwardSpec, log);
    await this.pauses.load();
    await this.ssh.load(this.sites.all().filter((spec) => !this.pauses.has(spec)));
    await this.journal.load();
    await this.replacements.load();
    await removeDumps(this.machine);
    await this.php.adopt();
    this.wakeServer = await startWakeServer(this.machine, this.php);
    await this.counters
      .load()
      .catch((error: unknown) => log.error('The last counts are lost', error));
    if (!wasServing) await countDowntime(this);
    this.stopAccessLog = await receiveAccessLog(this);
    await this.firewall.open();
    await this.startDaemons();
    await this.pauses.tellEdge();
    await this.connections
      .apply(() => this.bolts.all())
      .catch((error: unknown) => log.error('The connection limits cannot be set', error));
    await this.spool
      .add({ kind: 'started', at: new Date().toISOString() })
      .catch((error: unknown) => log.error('The spool cannot be written', error));

    const report = (error: unknown): void => log.error('Supervision failed', error);
    const idleCheckPause = Math.min((settings.phpIdleSeconds * SECOND) / 4, 15 * SECOND);
    this.loops = [
      ...this.supervised.map((daemon) =>
        repeat(SUPERVISION_PAUSE, () => daemon.supervise(), report),
      ),
      repeat(idleCheckPause, () => this.php.sleepIdle(), report),
      repeat(SECOND, () => this.cron.tick(this.openSites()), report),
      repeat(SECOND, () => this.ssh.endExpired(), report),
      repeat(SECOND, () => this.logs.flush(), report),
      repeat(MINUTE, () => this.rotatePhpLogs(), report),
      repeat(SECOND, () => this.journal.recover(), report),
      repeat(SECOND, () => this.replacements.recover(), report),
      repeat(SECOND, () => this.pauses.endAbandoned(), report),
      repeat(HOUR, () => this.commits.sweep(), report),
      repeat(SECOND, () => this.counters.save(), report),
      repeat(SECOND, () => this.firewall.flagged.save(), report),
      repeat(SECOND, () => this.diskUse.measureNext(), report),
      repeat(settings.probeSeconds * SECOND, () => probeSites(this), report),
      repeat(HOUR, () => this.uploads.sweep(), report),
    ];
  }
}
