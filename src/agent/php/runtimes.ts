import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { extensionName, runtimeFor, type PhpRuntime } from '../../core/rules/php.ts';
import { messageOf } from '../../core/rules/text.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { run } from '../../system/launch.ts';
import type { Log } from '../../system/log.ts';
import type { Machine } from '../machine.ts';
import { findProgram, phpVersionsIn } from '../programs.ts';
import type { AgentSettings } from '../settings.ts';

export interface Runtime extends PhpRuntime {
  readonly fpm: string;
  readonly cli: string;
  /** Those of `ALWAYS_LOADED` that it has as files. */
  readonly base: readonly string[];
}

/** Others build on these, and no site is better off without them. */
const ALWAYS_LOADED = ['opcache', 'mysqlnd', 'pdo'];

async function inspect(version: string, fpm: string, cli: string): Promise<Runtime> {
  const ask = async (code: string, ...options: string[]): Promise<string[]> =>
    (
      await run({
        program: cli,
        args: [...options, '-d', 'display_startup_errors=0', '-r', `echo implode("\\n", ${code});`],
      })
    ).split('\n');
  const [folder = ''] = await ask("[ini_get('extension_dir')]");
  const loaded = (await ask('get_loaded_extensions()')).map((name) => name.toLowerCase());
  const files = await readdir(folder).catch(() => []);
  const names = files
    .flatMap((file) => extensionName.safeParse(/(.*)\.so$/.exec(file)?.[1]).data ?? [])
    .sort();
  return {
    version,
    fpm,
    cli,
    base: ALWAYS_LOADED.filter((name) => names.includes(name)),
    extensions: names
      .filter((name) => !ALWAYS_LOADED.includes(name))
      .map((name) => ({ name, enabled: loaded.includes(name) })),
  };
}

/** The distribution's, newest first, and then those of the setting. One that does not run is left out. */
export async function findRuntimes(
  { programPath, phpRuntimes }: AgentSettings,
  log: Log,
): Promise<Runtime[]> {
  const found = phpVersionsIn(programPath).map((version) => ({
    version,
    fpm: findProgram(`php-fpm${version}`, programPath),
    cli: findProgram(`php${version}`, programPath),
  }));
  const configured = phpRuntimes.map(({ version, folder }) => ({
    version,
    fpm: findProgram('php-fpm', `${folder}/sbin:${folder}/bin`),
    cli: join(folder, 'bin/php'),
  }));
  const runtimes = new Map<string, Runtime>();
  for (const { version, fpm, cli } of [...found, ...configured]) {
    try {
      if (!fpm || !cli) throw new Error('It needs both php-fpm and php.');
      runtimes.set(version, await inspect(version, fpm, cli));
    } catch (error) {
      log.error(`PHP ${version} is not offered`, messageOf(error));
    }
  }
  return [...runtimes.values()];
}

export function runtimeOf({ runtimes }: Machine, { php }: SiteSpec): Runtime {
  const runtime = runtimeFor(runtimes, php.version);
  if (!runtime) throw new Error('No PHP runs on this machine.');
  return runtime;
}
