import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { sitePaths } from '../../core/rules/site-paths.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { ensureFolder, PRIVATE_FILE, type Ownership } from '../../system/files.ts';
import { childrenOf, familyOf, killAll, titleOf } from '../../system/process-id.ts';
import { Turns } from '../../system/waiting.ts';
import { driftLines, ensureFiles, filesIn, type Drift } from '../generated.ts';
import type { Machine } from '../machine.ts';
import type { Daemon } from '../processes/daemon.ts';
import { Tracked } from '../processes/tracked.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import { accountFiles, accountOf, canLogIn, hasLostAWay, type Account } from './accounts.ts';
import { KEYS_FOLDER, SANDBOXES_FOLDER } from './config.ts';
import { sshDaemon } from './daemon.ts';

const PUBLIC_FILE: Ownership = { mode: 0o644 };

/** Our own OpenSSH. Sites, keys and passwords change by renaming files, with no reload. */
export class Ssh {
  readonly daemon: Daemon;
  /** Only the sites that have a way in. */
  private readonly accounts = new Map<number, Account>();
  private readonly turns = new Turns();
  /** The last try to write the lists of accounts failed, as on a full disk. */
  private listsAreBehind = false;

  constructor(
    private readonly machine: Machine,
    private readonly sandboxes: Sandboxes,
  ) {
    this.daemon = sshDaemon(machine);
  }

  async load(sites: readonly SiteSpec[]): Promise<void> {
    // As of the distant past, so that the first look for expiries also ends sessions that outlived theirs.
    for (const account of sites.map((spec) => accountOf(spec, 0)).filter(canLogIn))
      this.accounts.set(account.spec.id, account);
    await this.writeAll();
  }

  repair(): Promise<string[]> {
    return this.turns.take('', async () => driftLines('the SSH accounts', await this.writeAll()));
  }

  apply(spec: SiteSpec): Promise<void> {
    return this.turns.take('', () => this.replace(spec, accountOf(spec, Date.now())));
  }

  remove(spec: SiteSpec): Promise<void> {
    // A session can outlast the agent that knew its account.
    return this.turns.take('', () => this.replace(spec).finally(() => this.endSessions(spec.user)));
  }

  endExpired(): Promise<void> {
    return this.turns.take('', async () => {
      for (const last of [...this.accounts.values()]) {
        const next = accountOf(last.spec, Date.now());
        if (next.keys.length < last.keys.length) await this.replace(last.spec, next);
      }
    });
  }

  private async replace({ id, user }: SiteSpec, wanted?: Account): Promise<void> {
    const [last, next] = [this.accounts.get(id), wanted && canLogIn(wanted) ? wanted : undefined];
    if (!last && !next && !this.listsAreBehind) return;
    try {
      if (next) await this.writeAccount(next);
      else
        for (const folder of [KEYS_FOLDER, SANDBOXES_FOLDER])
          await rm(this.pathOf(folder, user), { force: true });
      if (next) this.accounts.set(id, next);
      else this.accounts.delete(id);
      await this.writeLists();
    } finally {
      if (last && hasLostAWay(last, next)) await this.endSessions(user);
    }
  }

  private writeAccount({ spec, keys }: Account): Promise<Drift[]> {
    const { sandboxOptions = [] } = this.sandboxes.command(spec, {
      program: '/bin/bash',
      args: [],
      cwd: sitePaths(spec.key).home,
    });
    // A login has a terminal of its own, and needs it for job control.
    const options = [
      '--die-with-parent',
      ...sandboxOptions.toSpliced(sandboxOptions.indexOf('--new-session'), 1),
    ];
    return ensureFiles([
      {
        ...PUBLIC_FILE,
        path: this.pathOf(KEYS_FOLDER, spec.user),
        text: keys.map((line) => `${line}\n`).join(''),
      },
      {
        path: this.pathOf(SANDBOXES_FOLDER, spec.user),
        text: options.map((option) => `${option}\0`).join(''),
        mode: 0o640,
        gid: this.machine.ids.site(spec.id),
      },
    ]);
  }

  private async writeLists(): Promise<Drift[]> {
    const { shadow, ...lists } = accountFiles(this.machine, [...this.accounts.values()]);
    this.listsAreBehind = true;
    const drift = await ensureFiles([
      ...filesIn(this.pathOf(), lists, PUBLIC_FILE),
      ...filesIn(this.pathOf(), { shadow }, PRIVATE_FILE),
    ]);
    this.listsAreBehind = false;
    return drift;
  }

  private async writeAll(): Promise<Drift[]> {
    for (const folder of [KEYS_FOLDER, SANDBOXES_FOLDER])
      await ensureFolder(this.pathOf(folder), { mode: 0o711 });
    const drift: Drift[] = [];
    for (const account of this.accounts.values()) drift.push(...(await this.writeAccount(account)));
    return [...drift, ...(await this.writeLists())];
  }

  /** Only our listener's own children are believed: anything in a sandbox can give itself any title. */
  private async endSessions(user: string): Promise<void> {
    const listener = (await Tracked.find(this.machine.layout, 'sshd'))?.main;
    const title = new RegExp(`^sshd(-session)?: ${user}[ @]`);
    await killAll(
      familyOf(listener ? childrenOf(listener).filter((child) => title.test(titleOf(child))) : []),
    );
  }

  private pathOf(...parts: string[]): string {
    return join(this.machine.layout.sshConfig, ...parts);
  }
}
