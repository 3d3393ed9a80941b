import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SiteSpec } from '../../host/specs.ts';
import { ensureFolder, writeWhole } from '../../system/files.ts';
import { run } from '../../system/launch.ts';
import { checkPort } from '../../system/sockets.ts';
import { asUser, type Machine } from '../machine.ts';
import { PAGES } from '../pages.ts';
import { Daemon } from '../processes/daemon.ts';
import { edgePaths, haproxyConfig, type EdgePaths } from './config.ts';
import { RuntimeApi } from './runtime-api.ts';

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
      const holder = this.holderOf(spec);
      if (holder) throw new Error(`Site ${holder.id} already answers at that address.`);
      const before = this.routed.get(spec.id)?.domains ?? [];
      await this.api.setEntry(this.paths.modes, spec.key, spec.cacheMode);
      for (const { name, certificate } of spec.domains) {
        const known = before.some((old) => old.name === name && old.certificate === certificate);
        if (!known) await this.api.setCertificate(this.certificatePath(name), certificate);
        await this.api.setEntry(this.paths.hosts, name, spec.key);
      }
      for (const { name } of before) {
        if (!spec.domains.some((domain) => domain.name === name)) await this.withdraw(name);
      }
      this.routed.set(spec.id, spec);
    });
  }

  unroute(spec: SiteSpec): Promise<void> {
    return this.daemon.use(async () => {
      const routed = this.routed.get(spec.id)?.domains ?? [];
      // A spec that failed halfway may have left names that `routed` does not list.
      const tried = this.holderOf(spec) ? [] : spec.domains;
      for (const name of new Set([...routed, ...tried].map((d) => d.name)))
        await this.withdraw(name);
      await this.api.deleteEntry(this.paths.modes, spec.key);
      this.routed.delete(spec.id);
    });
  }

  /** Another site that has one of this spec's names. */
  private holderOf({ id, domains }: SiteSpec): SiteSpec | undefined {
    const names = new Set(domains.map(({ name }) => name));
    return [...this.routed.values()].find(
      (other) => other.id !== id && other.domains.some(({ name }) => names.has(name)),
    );
  }

  private certificatePath(name: string): string {
    return join(this.paths.certificates, `${name}.pem`);
  }

  private async withdraw(name: string): Promise<void> {
    await this.api.deleteEntry(this.paths.hosts, name);
    await this.api.deleteCertificate(this.certificatePath(name));
    await rm(this.certificatePath(name), { force: true });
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
    const domains = sites.flatMap(({ key, domains }) => domains.map((d) => ({ ...d, key })));
    const lines = (entries: string[]): string => entries.map((entry) => `${entry}\n`).join('');
    await rm(paths.certificates, { recursive: true, force: true });
    await ensureFolder(paths.certificates, { mode: 0o755 });
    for (const { name, certificate } of domains) {
      await writeFile(this.certificatePath(name), certificate, { mode: 0o644 });
    }
    const listed = [paths.fallbackCertificate, ...domains.map((d) => this.certificatePath(d.name))];
    const files = {
      [paths.config]: haproxyConfig(machine),
      [paths.hosts]: lines(domains.map(({ name, key }) => `${name} ${key}`)),
      [paths.modes]: lines(sites.map(({ key, cacheMode }) => `${key} ${cacheMode}`)),
      [paths.certificateList]: lines(listed),
      [paths.fallbackCertificate]: await this.fallbackCertificate(),
      [paths.unknownHost]: PAGES.unknownHost,
    };
    // Their folder is closed to all but root and the edge.
    for (const [path, text] of Object.entries(files)) await writeWhole(path, text, { mode: 0o644 });
  }
}
