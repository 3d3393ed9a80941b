import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { SECOND } from '../core/rules/dates.ts';
import { messageOf } from '../core/rules/text.ts';
import { identities } from '../host/identities.ts';
import { AgentAwayError, type MachineStatus } from '../host/operations.ts';
import { ensureFolder } from '../system/files.ts';
import type { Log } from '../system/log.ts';
import { closeServer, listenOnSocket, PortError } from '../system/sockets.ts';
import { VERSION } from '../system/version.ts';
import { repeat, type Loop } from '../system/waiting.ts';
import { edgeAddresses } from './addresses.ts';
import { API_OPTIONS, apiListener, type Hosting } from './api-server.ts';
import { remedyText } from './checks/check.ts';
import { namespacesCheck } from './checks/namespaces.ts';
import { programsCheck } from './checks/programs.ts';
import { refuseNewerFormat } from './data-format.ts';
import { stackHandlers, streamHandlers } from './handlers.ts';
import { type Layout, layoutOf } from './layout.ts';
import { SiteGroups } from './limits/groups.ts';
import { findRuntimes } from './php/runtimes.ts';
import { findPrograms } from './programs.ts';
import { RemoteApi } from './remote-api.ts';
import type { AgentSettings } from './settings.ts';
import { Stack } from './stack.ts';

const RETRY_PAUSE = 3 * SECOND;

/** Runs the stack if the machine can, and otherwise says why not and keeps looking. */
export class Agent {
  private readonly instance = randomUUID();
  private readonly listener = apiListener(this, () => this.log);
  private readonly server = createServer(API_OPTIONS, this.listener);
  private remote?: RemoteApi;
  private running?: Hosting;
  private retries?: Loop;
  private remedy = 'The hosting stack is starting.';

  constructor(
    private readonly settings: AgentSettings,
    private readonly log: Log,
  ) {}

  /** Throws only for what the person who starts it must put right, such as a taken port. */
  async start(): Promise<void> {
    const { socketPath, uidBase } = this.settings;
    await refuseNewerFormat(this.settings);
    // nginx must be able to read what sites write, whatever mask we were started with.
    process.umask(0o022);
    await ensureFolder(dirname(socketPath), { mode: 0o710, gid: identities(uidBase).server });
    await this.tryStack().catch((error: unknown) => {
      if (error instanceof PortError) throw error;
      this.noteFailure(error);
    });
    await listenOnSocket(this.server, socketPath);
    this.remote = await RemoteApi.start(this.settings, this.listener);
    this.retries = repeat(
      RETRY_PAUSE,
      () => this.tryStack(),
      (error) => this.noteFailure(error),
    );
  }

  async stop(daemons: 'stop' | 'leave'): Promise<void> {
    await this.retries?.stop();
    await Promise.all([closeServer(this.server), this.remote?.stop()]);
    await (daemons === 'stop' ? this.running?.stack.stop() : this.running?.stack.detach());
  }

  layout(): Layout {
    return layoutOf(this.settings);
  }

  status(): MachineStatus {
    const { host, httpPort, httpsPort, publicIp, publicIpv6 } = this.settings;
    const own = edgeAddresses(host);
    return {
      instance: this.instance,
      version: VERSION,
      remedy: this.running ? null : this.remedy,
      ip: publicIp ?? own.ip,
      ipv6: publicIpv6 ?? own.ipv6,
      httpPort,
      httpsPort,
      sshPort: this.settings.sshPort,
      sshHostKey: this.running?.stack.sshHostKey ?? null,
      phpRuntimes:
        this.running?.stack.machine.runtimes.map(({ version, extensions }) => ({
          version,
          extensions,
        })) ?? [],
    };
  }

  async renewCertificate(certificate: string): Promise<void> {
    if (!this.remote) throw new Error('This machine has joined no panel.');
    await this.remote.renew(certificate);
  }

  hosting(): Hosting {
    if (!this.running) throw new AgentAwayError(this.remedy);
    return this.running;
  }

  private noteFailure(error: unknown): void {
    const remedy =
      "The hosting stack did not start, and the agent keeps trying. Run `panel doctor`, and read the agent's log: the output of `panel serve`, or `journalctl -u bolt-panel-agent`.";
    if (this.remedy !== remedy) this.log.error('The hosting stack did not start', messageOf(error));
    this.remedy = remedy;
  }

  private async tryStack(): Promise<void> {
    if (this.running) return;
    const { settings, log } = this;
    for (const check of [namespacesCheck, programsCheck]) {
      const result = await check.run(settings);
      if (typeof result === 'string') continue;
      this.remedy = remedyText(result);
      return;
    }
    const { programs } = findPrograms(settings.programPath);
    if (!programs) return;
    const ids = identities(settings.uidBase);
    const runtimes = await findRuntimes(settings, log);
    const stack = await Stack.start({
      settings,
      layout: this.layout(),
      programs,
      runtimes,
      ids,
      groups: await SiteGroups.open(settings, ids),
      log,
    });
    this.running = { stack, handlers: stackHandlers(stack), streams: streamHandlers(stack) };
  }
}
