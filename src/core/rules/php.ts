import * as z from 'zod';
import { wholeNumber } from '../api/inputs.ts';

export const phpVersion = z.coerce
  .string<string | number>()
  .trim()
  .overwrite((typed) => typed.replace(/^php\s*/i, ''))
  .regex(/^\d{1,2}\.\d{1,2}$/, 'Give a version such as 8.3.');
export const extensionName = z.string().regex(/^[a-z][a-z0-9_.]*$/);

/** One PHP that a machine can run. */
export const phpRuntime = z.object({
  version: phpVersion,
  /** Those that can be switched. `enabled`: by default. */
  extensions: z.array(z.object({ name: extensionName, enabled: z.boolean() })),
});

export type PhpRuntime = z.output<typeof phpRuntime>;

/** Each PHP 8.N comes in late November of 2020 + N, and from 8.1 on is supported until the end of 2024 + N. */
export function phpVersionLabel(version: string, now: number): string {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  const isUpcoming = major > 8 || (major === 8 && now < Date.UTC(2020 + minor, 10, 20));
  const isOver = major < 8 || (major === 8 && (minor === 0 || now >= Date.UTC(2025 + minor, 0, 1)));
  return `PHP ${version}${isUpcoming ? ' (Upcoming)' : isOver ? ' (Unsupported)' : ''}`;
}

/** Enabling or disabling all leaves these as they are. */
export function isLeftOutOfAll(name: string): boolean {
  return /^(ast|grpc|ioncube.*|ftp)$/.test(name);
}

/** v1 clients name an extension by a number. This one is the same on every machine and in every version. */
export function extensionId(name: string): number {
  return [...name].reduce((hash, letter) => (hash * 131 + letter.charCodeAt(0)) % (2 ** 31 - 1), 0);
}

const MEMORY_OPTIONS = [64, 128, 256, 512, 1024, 2048, 4096];
export const LARGEST_UPLOAD = 512;

const count = wholeNumber(1, 512);

export const phpWorkers = z.object({
  max: count.default(48).describe('The most requests that run at once'),
  maxSystem: count.default(1).describe('Workers that are kept ready'),
  maxIdle: count.default(8).describe('The most that wait idle'),
  maxCron: count.default(5).describe('The most cronjobs that run at once'),
  nice: wholeNumber(-19, 20).default(18).describe('Of workers and cronjobs. 20 is applied as 19'),
  maxRequests: wholeNumber(0, 20000)
    .default(500)
    .describe('After so many a worker is replaced. 0 for never'),
});

export type PhpWorkers = z.output<typeof phpWorkers>;

/** What a site may choose besides its version and memory. */
export const phpSettings = z.object({
  /** Absent while the runtime's defaults apply. */
  extensions: z.array(extensionName).optional(),
  uploadLimit: z.int().min(1).max(LARGEST_UPLOAD).default(128),
  separateErrorLog: z.boolean().default(true),
  workers: phpWorkers.prefault({}),
});

export type PhpSettings = z.output<typeof phpSettings>;

/** A site may have chosen some that this runtime lacks. They come back with a version that has them. */
export function enabledExtensions(
  runtime: PhpRuntime | undefined,
  chosen: readonly string[] | undefined,
): string[] {
  return (runtime?.extensions ?? [])
    .filter(({ name, enabled }) => chosen?.includes(name) ?? enabled)
    .map(({ name }) => name);
}

/** The first is the machine's default. It also serves a site whose own version has been removed. */
export function runtimeFor<Runtime extends PhpRuntime>(
  runtimes: readonly Runtime[],
  version: string | null | undefined,
): Runtime | undefined {
  return runtimes.find((runtime) => runtime.version === version) ?? runtimes[0];
}

export const LEGACY_PHP = 'A legacy site cannot change this. Contact support to have it migrated.';

/** In MB: the usual steps, the plan's maximum and what the site has now. */
export function memoryOptions(site: { phpMemoryLimit: number; phpMemoryOfPlan: number }): number[] {
  return [...new Set([...MEMORY_OPTIONS, site.phpMemoryOfPlan, site.phpMemoryLimit])].sort(
    (a, b) => a - b,
  );
}
