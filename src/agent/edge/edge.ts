import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { MachineSpec, SiteSpec } from '../../host/specs.ts';
import { ensureFolder } from '../../system/files.ts';
import { run } from '../../system/launch.ts';
import { checkPort } from '../../system/sockets.ts';
import { forwardKeyEntry, type Leaving } from '../forwarding/tables.ts';
import { driftLines, ensureFiles, type Drift, type Generated } from '../generated.ts';
import { guardEntry } from '../guards/edge.ts';
import { asUser, type Machine } from '../machine.ts';
import { Daemon } from '../processes/daemon.ts';
import { applyProtections } from '../protections/apply.ts';
import { edgePaths, type EdgePaths } from './config.ts';
import { certificatePath } from './certificate-path.ts';
import {
  BLOCK_MAPS,
  blockTables,
  certificatesOf,
  fixedFiles,
  READABLE,
  startFiles,
  type Tables,
  tablesOf,
} from './files.ts';
import { presentedFingerprint } from './handshake.ts';
import { applyPanel } from './panel.ts';
import { reloadHaproxy } from './reload.ts';
import { mapEntries, ROUTE_MAPS, routesOf, settingsEntry, type Route } from './routes.ts';
import { RuntimeApi } from './runtime-api.ts';

const BIND_LOW_PORTS = ['--inh-caps=+net_bind_service', '--ambient-caps=+net_bind_service'];

/** HAProxy. Changes go through its run-time API; its files are written only for a start. */
export class Edge {
  readonly daemon: Daemon;
  private readonly paths: EdgePaths;
  private readonly api: RuntimeApi;
  private readonly routed: Map<number, SiteSpec>;
  /** The lists that HAProxy was started from, unless it was adopted. */
  private written?: Generated[];

  constructor(
    private readonly machine: Machine,
    sites: readonly SiteSpec[],
    private readonly leaving: () => Leaving,
    private blocks?: MachineSpec,
  ) {
    const { programs, ids, settings } = machine;
    this.paths = edgePaths(machine);
    this.api = new RuntimeApi(this.paths.adminSocket, this.paths.certificateList);
    this.routed = new Map(sites.map((spec) => [spec.id, spec]));
    const command = { program: programs.haproxy, args: ['-W', '-db', '-f', this.paths.config] };
    const lowPorts = Math.min(settings.httpPort, settings.httpsPort) < 1024;
    this.daemon = new Daemon(machine, {
      name: 'haproxy',
      command: asUser(programs, ids.edge, command, lowPorts ? BIND_LOW_PORTS : []),
      files: fixedFiles(machine),
      reload: {
        fixed: [settings.host, settings.httpPort, settings.httpsPort],
        run: async ({ main }) => {
          await this.writeLists();
          await run(
            asUser(programs, ids.edge, { ...command, args: ['-c', '-f', this.paths.config] }),
            'haproxy',
          );
          await reloadHaproxy(main, this.api);
        },
      },
      prepare: () => this.prepare(),
      isReady: async () => (await this.api.workerPid()) !== undefined,
    });
  }

  route(spec: SiteSpec): Promise<void> {
    return this.daemon.use(async () => {
      await this.api.setEntry(this.paths.modes, spec.key, settingsEntry(spec));
      await this.api.setEntry(this.paths.guards, spec.key, guardEntry(spec));
      await this.api.setEntry(this.paths.forwardKeys, spec.key, forwardKeyEntry(spec));
      await this.replace(spec.id, spec);
    });
  }

  unroute({ id, key }: SiteSpec): Promise<void> {
    return this.daemon.use(async () => {
      await this.replace(id);
      await this.api.deleteEntry(this.paths.modes, key);
      await this.api.deleteEntry(this.paths.guards, key);
      await this.api.deleteEntry(this.paths.forwardKeys, key);
    });
  }

  use<T>(task: (api: RuntimeApi) => Promise<T>): Promise<T> {
    return this.daemon.use(() => task(this.api));
  }

  block(spec?: MachineSpec): Promise<void> {
    return this.daemon.use(async () => {
      const tables = blockTables(spec);
      for (const map of BLOCK_MAPS) await this.api.replaceMap(this.paths[map], tables[map]);
      await applyPanel(this.api, this.machine, this.blocks?.panel, spec?.panel);
      this.blocks = spec;
    });
  }

  /** Makes HAProxy hold what it should, and gives what had drifted. */
  repair(): Promise<string[]> {
    return this.daemon.use(async () => [
      ...driftLines('haproxy', await this.repairFiles()),
      ...(await this.repairTables()),
      ...(await this.repairCertificates()),
    ]);
  }

  routedSites(): SiteSpec[] {
    return [...this.routed.values()];
  }

  presented(names: readonly string[]): Promise<Record<string, string>> {
    return this.daemon.use(async () => {
      const found: Record<string, string> = {};
      for (const name of names)
        found[name] = await presentedFingerprint(this.machine.settings, name);
      return found;
    });
  }

  /** Changes only what differs, and puts it back if HAProxy refuses a part. */
  private async replace(siteId: number, spec?: SiteSpec): Promise<void> {
    const old = this.routed.get(siteId);
    const names = new Set(
      [old, spec].flatMap((site) => site?.domains.map(({ name }) => name) ?? []),
    );
    const others = [...this.routed.values()].filter(({ id }) => id !== siteId);
    const before = routesOf(this.routed.values(), names);
    const after = routesOf(spec ? [...others, spec] : others, names);
    const [from, to] = [old ? [old] : [], spec ? [spec] : []];
    try {
      await applyProtections(this.api, this.paths, { others, from, to });
      await this.apply(names, before, after);
    } catch (error) {
      await this.apply(names, after, before).catch(() => undefined);
      await applyProtections(this.api, this.paths, { others, from: to, to: from }).catch(
        () => undefined,
      );
      throw error;
    }
    this.routed.delete(siteId);
    if (spec) this.routed.set(siteId, spec);
  }

  private async apply(
    names: Set<string>,
    from: Map<string, Route>,
    to: Map<string, Route>,
  ): Promise<void> {
    const { api, paths, machine } = this;
    for (const name of names) {
      const [path, certificate] = [certificatePath(paths, name), to.get(name)?.certificate];
      if (certificate === from.get(name)?.certificate) continue;
      if (certificate) await api.setCertificate(path, name, certificate);
      else await api.deleteCertificate(path).then(() => rm(path, { force: true }));
    }
    const [had, has] = [
      mapEntries(machine.settings, from.values()),
      mapEntries(machine.settings, to.values()),
    ];
    for (const map of ROUTE_MAPS) {
      for (const key of had[map].keys())
        if (!has[map].has(key)) await api.deleteEntry(paths[map], key);
      for (const [key, value] of has[map])
        if (had[map].get(key) !== value) await api.setEntry(paths[map], key, value);
    }
  }

  /** HAProxy never reads these files again, so only what was written can say whether they are whole. */
  private async repairFiles(): Promise<Drift[]> {
    await ensureFolder(this.paths.certificates, { mode: 0o755 });
    if (this.written) return ensureFiles(this.written);
    const { lists } = await startFiles(
      this.machine,
      this.routedSites(),
      this.leaving(),
      this.blocks,
    );
    return ensureFiles(lists.filter(({ path }) => !existsSync(path)));
  }

  private async repairTables(): Promise<string[]> {
    const drift: string[] = [];
    const tables = await tablesOf(this.machine, this.routedSites(), this.leaving(), this.blocks);
    for (const [name, wanted] of Object.entries(tables)) {
      const path = this.paths[name as keyof Tables];
      const held = await this.api.entries(path);
      const keys = new Set([...held.keys(), ...wanted.keys()]);
      const wrong = [...keys].filter((key) => held.get(key) !== wanted.get(key));
      if (wrong.length > 0) await this.api.replaceMap(path, wanted);
      drift.push(...wrong.map((key) => `The edge's ${basename(path)} was wrong for ${key}.`));
    }
    return drift;
  }

  private async repairCertificates(): Promise<string[]> {
    const { api, paths } = this;
    const listed = await api.listedCertificates();
    const drift: string[] = [];
    for (const { name, certificate, path } of certificatesOf(
      paths,
      this.routed.values(),
      this.blocks,
    )) {
      if (listed.has(path)) continue;
      await api.setCertificate(path, name, certificate);
      drift.push(`The edge had no certificate for ${name}.`);
    }
    return drift;
  }

  private async prepare(): Promise<void> {
    const { host, httpPort, httpsPort } = this.machine.settings;
    await checkPort(host, httpPort, '--http-port');
    await checkPort(host, httpsPort, '--https-port');
    await this.writeLists();
  }

  private async writeLists(): Promise<void> {
    const { paths, machine } = this;
    const { lists, certificates } = await startFiles(
      machine,
      this.routedSites(),
      this.leaving(),
      this.blocks,
    );
    await rm(paths.certificates, { recursive: true, force: true });
    await ensureFolder(paths.certificates, { mode: 0o755 });
    for (const { path, text } of certificates) await writeFile(path, text, READABLE);
    await ensureFiles(lists);
    this.written = lists;
  }
}
