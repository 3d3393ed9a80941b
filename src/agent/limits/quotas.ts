import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { UNLIMITED } from '../../core/rules/units.ts';
import { isRoot } from '../../host/identities.ts';
import type { BoltSpec, SiteSpec } from '../../host/specs.ts';
import { outputOf, run, type Finished } from '../../system/launch.ts';
import type { Problem } from '../checks/check.ts';
import { layoutOf } from '../layout.ts';
import type { Machine } from '../machine.ts';
import { findProgram } from '../programs.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import type { AgentSettings } from '../settings.ts';
import { isWithin, readMounts, type Mount } from './mounts.ts';

interface Means {
  readonly mountPoint: string;
  readonly setquota: string;
  readonly chattr: string;
  readonly lsattr: string;
}

function nearestReal(path: string): string {
  return existsSync(path) ? realpathSync(path) : nearestReal(dirname(path));
}

/** The mount that holds `path`, if it enforces project quotas. */
export function mountWithQuotas(mounts: readonly Mount[], path: string): Mount | undefined {
  const mount = mounts
    .filter((each) => isWithin(each.path, path))
    .sort((a, b) => a.path.length - b.path.length)
    .at(-1);
  return mount?.options.includes('prjquota') ? mount : undefined;
}

/** Only looks. */
export async function findQuotas(settings: AgentSettings): Promise<Means | Problem> {
  if (!isRoot()) return { problem: 'Only root can set quotas.', fix: 'Run `panel serve` as root.' };
  const mount = mountWithQuotas(await readMounts(), nearestReal(layoutOf(settings).sites));
  if (!mount)
    return {
      problem: "The sites' file system has no project quotas.",
      fix: 'Keep the data folder on XFS or ext4, mounted with prjquota.',
    };
  const [setquota, chattr, lsattr] = ['setquota', 'chattr', 'lsattr'].map((name) =>
    findProgram(name, settings.programPath),
  );
  if (setquota && chattr && lsattr) return { mountPoint: mount.path, setquota, chattr, lsattr };
  return { problem: 'quota or e2fsprogs is not installed.', fix: 'Run `panel setup`.' };
}

/** In KiB, and 0 for none. The margin lets a Bolt that is full still log, keep sessions and roll back. */
export function hardLimit(storage: number): number {
  return storage === UNLIMITED ? 0 : Math.ceil(1024 * (storage + Math.max(storage / 5, 512)));
}

/** A project quota on each Bolt's files. A failure is logged, since the sites can do without. */
export class Quotas {
  private constructor(
    private readonly machine: Machine,
    private readonly means?: Means,
    readonly lacking?: Problem,
  ) {}

  static async open(machine: Machine): Promise<Quotas> {
    const found = await findQuotas(machine.settings);
    return 'problem' in found ? new Quotas(machine, undefined, found) : new Quotas(machine, found);
  }

  limit({ id, storage }: Pick<BoltSpec, 'id' | 'storage'>): Promise<void> {
    return this.attempt(async ({ setquota, mountPoint }) => {
      const limits = [0, hardLimit(storage), 0, 0].map(String);
      await run({ program: setquota, args: ['-P', this.projectOf(id), ...limits, mountPoint] });
    });
  }

  /** Makes a site's files count for its Bolt. Later ones inherit that, and no sandbox can change it. */
  enrol(sandboxes: Sandboxes, spec: SiteSpec, signal?: AbortSignal): Promise<void> {
    return this.attempt(async ({ chattr, lsattr }) => {
      if (!spec.identity) return;
      const project = this.projectOf(spec.identity.boltId);
      const attributes = await run({ program: lsattr, args: ['-pd', sandboxes.hostFolder(spec)] });
      if (parseInt(attributes) === Number(project)) return;
      const mark = (type: string, ...flags: string[]): string[] => [
        ...['-type', type, '-exec', chattr, '-p', project, ...flags, '{}', '+'],
      ];
      const find = (...expression: string[]): Promise<Finished> =>
        sandboxes.findWithoutUserNamespace(spec, expression, signal);
      // Files come and go meanwhile, so its exit code says little.
      await find('-mindepth', '1', '(', ...mark('d', '+P'), '-o', ...mark('f'), ')');
      // The site's own folder comes last, so that a run that is cut short is made again.
      if (!signal?.aborted) outputOf('chattr', await find('-maxdepth', '0', ...mark('d', '+P')));
    });
  }

  /** Numbered like our uids, which no other platform on the machine has. */
  private projectOf(boltId: number): string {
    return `${this.machine.settings.uidBase + boltId}`;
  }

  private async attempt(task: (means: Means) => Promise<void>): Promise<void> {
    if (!this.means) return;
    await task(this.means).catch((error: unknown) =>
      this.machine.log.error('A storage quota could not be set', error),
    );
  }
}
