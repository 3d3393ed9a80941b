import { sql } from 'kysely';
import { conflict, invalid } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import { sitesApi, type Site } from '../../core/api/sites.ts';
import { withAddons } from '../../core/rules/addons.ts';
import {
  enabledExtensions,
  extensionId,
  isLeftOutOfAll,
  LEGACY_PHP,
  phpSettings,
  phpVersionLabel,
  runtimeFor,
  type PhpRuntime,
  type PhpSettings,
} from '../../core/rules/php.ts';
import { permissionsAt } from '../access/scope.ts';
import { planOf } from '../catalogue/plans.ts';
import type { Db } from '../db/schema.ts';
import type { Call } from '../http/handler.ts';
import type { Services } from '../services.ts';
import { getSite, sitePlace, type SiteRecord } from '../sites/queries.ts';

type Update = ParsedInputOf<typeof sitesApi.update>;

export function runtimesOf({ php_runtimes }: { php_runtimes: string | null }): PhpRuntime[] {
  return JSON.parse(php_runtimes ?? '[]') as PhpRuntime[];
}

export function phpSettingsOf({ php_settings }: { php_settings: string | null }): PhpSettings {
  return phpSettings.parse(JSON.parse(php_settings ?? '{}'));
}

export function versionLabels(
  { clock }: Services,
  server: { php_runtimes: string | null },
): Record<string, string> {
  const versions = runtimesOf(server)
    .map(({ version }) => version)
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  return Object.fromEntries(
    versions.map((version) => [version, phpVersionLabel(version, clock.now())]),
  );
}

export function memoryAllowed(site: SiteRecord): number {
  const addons = site.addon_names?.split(' ') ?? [];
  return withAddons(planOf(site).phpMemoryLimit, 'php-memory', addons);
}

export function presentPhp(
  services: Services,
  site: SiteRecord,
): Pick<Site, Extract<keyof Site, `php${string}`> | 'separatePhpErrorLog'> {
  const { extensions, uploadLimit, separateErrorLog, workers } = phpSettingsOf(site);
  const runtime = runtimeFor(runtimesOf(site), site.php_version);
  return {
    phpVersion: runtime?.version ?? null,
    phpVersions: versionLabels(services, site),
    phpMemoryLimit: site.php_memory_limit,
    phpMemoryOfPlan: memoryAllowed(site),
    phpExtensions: enabledExtensions(runtime, extensions),
    phpUploadLimit: uploadLimit,
    phpWorkers: workers,
    separatePhpErrorLog: separateErrorLog,
  };
}

function chooseRuntime(site: SiteRecord, version: string | undefined): PhpRuntime | undefined {
  const runtimes = runtimesOf(site);
  const runtime = runtimeFor(runtimes, version ?? site.php_version);
  if (version === undefined || runtime?.version === version) return runtime;
  throw invalid({
    phpVersion: `The site's server has no PHP ${version}. It has: ${runtimes.map((other) => other.version).join(', ') || 'none yet'}`,
  });
}

function extensionsNamed(
  runtime: PhpRuntime | undefined,
  field: string,
  wanted: readonly string[] = [],
): string[] {
  const names = runtime?.extensions.map(({ name }) => name) ?? [];
  return wanted.flatMap((word) => {
    if (word === 'all') return names.filter((name) => !isLeftOutOfAll(name));
    const found = names.find((name) => [name, `${extensionId(name)}`].includes(word));
    if (!found) throw invalid({ [field]: `This PHP has no extension "${word}" to switch.` });
    return found;
  });
}

/** On a change of version, those that were enabled stay so. */
function chooseExtensions(
  site: SiteRecord,
  runtime: PhpRuntime | undefined,
  { phpVersion, phpExtensions, enableExtensions, disableExtensions }: Update,
): string[] | undefined {
  const { extensions } = phpSettingsOf(site);
  if ((phpVersion ?? phpExtensions ?? enableExtensions ?? disableExtensions) === undefined)
    return extensions;
  const old = runtimeFor(runtimesOf(site), site.php_version);
  // What the old version had built in may be a file in the new one.
  const unknown =
    runtime?.extensions.filter(
      ({ name, enabled }) => enabled && !old?.extensions.some((other) => other.name === name),
    ) ?? [];
  const kept = [
    ...(extensions ?? enabledExtensions(old, undefined)),
    ...(extensions ? [] : unknown.map(({ name }) => name)),
  ];
  const chosen = [
    ...(phpExtensions ? extensionsNamed(runtime, 'phpExtensions', phpExtensions) : kept),
    ...extensionsNamed(runtime, 'enableExtensions', enableExtensions),
  ];
  const off = extensionsNamed(runtime, 'disableExtensions', disableExtensions);
  return [...new Set(chosen)].filter((name) => !off.includes(name));
}

export function changesPhp(input: Update): boolean {
  return Object.entries(input).some(
    ([name, value]) => value !== undefined && /^php|Extensions$|^separatePhp/.test(name),
  );
}

/** Call within `changeLive`, so that two changes at once lose nothing. */
export async function updatePhp(call: Call<'site'>, trx: Db, input: Update): Promise<void> {
  const site = await getSite(trx, input.siteId);
  const { phpMemoryLimit, phpUploadLimit, separatePhpErrorLog } = input;
  const allowed = memoryAllowed(site);
  const isBeyondPlan =
    phpMemoryLimit !== undefined &&
    phpMemoryLimit > allowed &&
    phpMemoryLimit !== site.php_memory_limit;
  if (isBeyondPlan && !permissionsAt(call.caller, sitePlace(site)).includes('staff'))
    throw invalid({ phpMemoryLimit: `This Bolt's plan allows ${allowed} MB.` });
  if (separatePhpErrorLog !== undefined && site.is_legacy) throw conflict(LEGACY_PHP);
  const [old, runtime] = [phpSettingsOf(site), chooseRuntime(site, input.phpVersion)];
  const settings = {
    ...old,
    extensions: chooseExtensions(site, runtime, input),
    uploadLimit: phpUploadLimit ?? old.uploadLimit,
    separateErrorLog: separatePhpErrorLog ?? old.separateErrorLog,
  };
  await trx
    .updateTable('sites')
    .set({
      php_version: input.phpVersion,
      php_memory_limit: phpMemoryLimit,
      php_settings: JSON.stringify(settings),
    })
    .where('id', '=', site.id)
    .execute();
}

/** A site stays on the version that it started with, whatever is installed later. */
export async function pinPhpVersions(db: Db): Promise<void> {
  await sql`update sites set php_version = (select servers.php_version from bolts join servers on servers.id = bolts.server_id where bolts.id = sites.bolt_id) where php_version is null`.execute(
    db,
  );
}
