import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SiteSpec } from '../../host/specs.ts';
import { ensureFolder, writeWhole } from '../../system/files.ts';
import { run } from '../../system/launch.ts';
import { checkPort } from '../../system/sockets.ts';
import { asUser, type Machine } from '../machine.ts';
import { PAGES } from '../pages.ts';
import { Daemon, fingerprintOf } from '../processes/daemon.ts';
import { edgePaths, haproxyConfig, type EdgePaths } from './config.ts';
import { presentedFingerprint } from './handshake.ts';
import { mapEntries, ROUTE_MAPS, routesOf, settingsEntry, type Route } from './routes.ts';
import { listEntry, RuntimeApi } from './runtime-api.ts';

const BIND_LOW_PORTS = ['--inh-caps=+net_bind_service', '--ambient-caps=+net_bind_service'];

/** HAProxy. Changes go through its run-time API; its files are written only for a start. */
export class Edge {
  readonly daemon: Daemon;
  private readonly paths: EdgePaths;
  private readonly api: RuntimeApi;
  private readonly routed: Map<number, SiteSpec>;

  constructor(
    private readonly machine: Machine,
    sites: readonly SiteSpec[],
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
      config: haproxyConfig(machine),
      prepare: () => this.prepare(),
      isReady: () => this.api.isUp(),
    });
  }

  route(spec: SiteSpec): Promise<void> {
    return this.daemon.use(async () => {
      await this.api.setEntry(this.paths.modes, spec.key, settingsEntry(spec));
      await this.replace(spec.id, spec);
    });
  }

  unroute({ id, key }: SiteSpec): Promise<void> {
    return this.daemon.use(async () => {
      await this.replace(id);
      await this.api.deleteEntry(this.paths.modes, key);
    });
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
    try {
      await this.apply(names, before, after);
    } catch (error) {
      await this.apply(names, after, before).catch(() => undefined);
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
      const [path, certificate] = [this.certificatePath(name), to.get(name)?.certificate];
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

  /** Named by a digest, since a domain can be longer than a file's name may be. */
  private certificatePath(name: string): string {
    return join(this.paths.certificates, `${fingerprintOf(name).slice(0, 32)}.pem`);
  }

  /** For clients that name no host of ours. HAProxy cannot start without one. */
  private fallbackCertificate(): Promise<string> {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', '-'];
    const args = ['req', '-x509', ...key, '-days', '3650', '-subj', '/CN=unknown-host.invalid'];
    return run({ program: this.machine.programs.openssl, args });
  }

  private async prepare(): Promise<void> {
    const { paths, machine } = this;
    const { host, httpPort, httpsPort } = machine.settings;
    await checkPort(host, httpPort, '--http-port');
    await checkPort(host, httpsPort, '--https-port');

    const sites = [...this.routed.values()];
    const routes = [...routesOf(sites).values()];
    const lines = (entries: string[]): string => entries.map((entry) => `${entry}\n`).join('');
    await rm(paths.certificates, { recursive: true, force: true });
    await ensureFolder(paths.certificates, { mode: 0o755 });
    const listed = [paths.fallbackCertificate];
    for (const { name, certificate } of routes) {
      if (!certificate) continue;
      await writeFile(this.certificatePath(name), certificate, { mode: 0o644 });
      listed.push(listEntry(this.certificatePath(name), name));
    }
    const entries = mapEntries(machine.settings, routes);
    const maps = ROUTE_MAPS.map(
      (map) => [paths[map], lines([...entries[map]].map((entry) => entry.join(' ')))] as const,
    );
    const files = {
      ...Object.fromEntries(maps),
      [paths.config]: haproxyConfig(machine),
      [paths.modes]: lines(sites.map((spec) => `${spec.key} ${settingsEntry(spec)}`)),
      [paths.certificateList]: lines(listed),
      [paths.fallbackCertificate]: await this.fallbackCertificate(),
      [paths.unknownHost]: PAGES.unknownHost,
      [paths.suspended]: PAGES.suspended,
    };
    // Their folder is closed to all but root and the edge.
    for (const [path, text] of Object.entries(files)) await writeWhole(path, text, { mode: 0o644 });
  }
}
