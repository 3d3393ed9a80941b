import { MEBIBYTE, UNLIMITED } from '../../core/rules/units.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { niceOf } from '../php/nice.ts';
import type { Controller, Hierarchy } from './hierarchies.ts';

export interface Setting {
  readonly file: string;
  readonly value: string | number;
  /** Written if the kernel finds the value too large, as v1 does of more CPU than our own group has. */
  readonly otherwise?: string | number;
  /** A kernel that does not count swap lacks the file. */
  readonly optional?: true;
}

const CPU_PERIOD = 100_000;
const USUAL_NICE = 18;

function memory({ limits }: SiteSpec, version: 1 | 2): Setting[] {
  const bytes = limits.memory === UNLIMITED ? undefined : limits.memory * MEBIBYTE;
  if (version === 2)
    return [
      { file: 'memory.max', value: bytes ?? 'max' },
      { file: 'memory.swap.max', value: bytes ? 0 : 'max', optional: true },
    ];
  // The limit with swap may at no moment be below the one without.
  const withSwap = { file: 'memory.memsw.limit_in_bytes', optional: true } as const;
  return [
    { ...withSwap, value: -1 },
    { file: 'memory.limit_in_bytes', value: bytes ?? -1 },
    { ...withSwap, value: bytes ?? -1 },
  ];
}

function cpu(spec: SiteSpec, version: 1 | 2): Setting[] {
  const quota = spec.limits.cpu === UNLIMITED ? undefined : (spec.limits.cpu * CPU_PERIOD) / 100;
  // Nice counts only within a group, so between sites the group's weight must say the same.
  const weight = Math.min(1.25 ** (USUAL_NICE - niceOf(spec)), 100);
  return version === 2
    ? [
        { file: 'cpu.max', value: `${quota ?? 'max'} ${CPU_PERIOD}`, otherwise: 'max' },
        { file: 'cpu.weight', value: Math.round(100 * weight) },
      ]
    : [
        { file: 'cpu.cfs_quota_us', value: quota ?? -1, otherwise: -1 },
        { file: 'cpu.shares', value: Math.round(1024 * weight) },
      ];
}

function pids({ limits: { processes } }: SiteSpec): Setting[] {
  return [
    { file: 'pids.max', value: processes === UNLIMITED ? 'max' : processes, otherwise: 'max' },
  ];
}

const SETTINGS: Record<Controller, (spec: SiteSpec, version: 1 | 2) => Setting[]> = {
  memory,
  cpu,
  pids,
};

/** What to write into a site's group, in order. */
export function settingsOf(spec: SiteSpec, { controllers, version }: Hierarchy): Setting[] {
  return controllers.flatMap((controller) => SETTINGS[controller](spec, version));
}
