import type { CopyPart } from '../../core/api/copies.ts';
import { enabledExtensions, LEGACY_PHP, runtimeFor } from '../../core/rules/php.ts';
import { legacyFolder, sitePaths } from '../../core/rules/site-paths.ts';
import { hasStaffPowers } from '../access/caller.ts';
import { CRONJOBS_PER_SITE, TOO_MANY_CRONJOBS } from '../cronjobs/handlers.ts';
import type { Call } from '../http/handler.ts';
import type { CopiedCronjob, CopiedSettings } from '../overwrite/order.ts';
import { Planner } from '../overwrite/plan.ts';
import { memoryAllowed, phpSettingsOf, runtimesOf } from '../php/settings.ts';
import { partsOf } from '../sites/parts.ts';
import { keyOf, type SiteRecord } from '../sites/queries.ts';

type Parts = Readonly<Record<CopyPart, boolean>>;

/** What staff have set for the target stays: its workers, its error log, and a memory limit beyond the plan. */
function phpOf(planner: Planner, source: SiteRecord): CopiedSettings {
  const { target } = planner;
  const allowed = Math.max(memoryAllowed(target), target.php_memory_limit);
  if (target.is_legacy) planner.refuse('php', LEGACY_PHP);
  const [runtimes, version] = [runtimesOf(target), source.php_version];
  if (
    version !== null &&
    source.server_id !== target.server_id &&
    !runtimes.some((each) => each.version === version)
  )
    planner.refuse(
      'php',
      `The target's server has no PHP ${version}. It has: ${runtimes.map((each) => each.version).join(', ')}.`,
    );
  if (source.php_memory_limit > allowed)
    planner.warnings.push(
      `The target's plan allows ${allowed} MB of PHP memory, so it gets that and not ${source.php_memory_limit} MB.`,
    );
  const { extensions, uploadLimit } = phpSettingsOf(source);
  const offered = runtimeFor(runtimes, version)?.extensions.map(({ name }) => name) ?? [];
  const lacking = enabledExtensions(runtimeFor(runtimesOf(source), version), extensions).filter(
    (name) => !offered.includes(name),
  );
  if (lacking.length > 0)
    planner.warnings.push(`The target's server lacks these PHP extensions: ${lacking.join(', ')}.`);
  return {
    php_version: source.php_version,
    php_memory_limit: Math.min(source.php_memory_limit, allowed),
    php_settings: JSON.stringify({ ...phpSettingsOf(target), extensions, uploadLimit }),
  };
}

function cacheOf({ caller }: Call<'site'>, planner: Planner, source: SiteRecord): CopiedSettings {
  if (source.cache_mode !== 'none' || hasStaffPowers(caller))
    return { cache_mode: source.cache_mode };
  planner.warnings.push("Only staff can turn a site's cache off, so the target keeps its mode.");
  return {};
}

export function copiedSettings(call: Call<'site'>, planner: Planner, parts: Parts): CopiedSettings {
  const source = call.target;
  return {
    ...(parts.files && { cms: source.cms }),
    ...(parts.php && phpOf(planner, source)),
    ...(parts.cache && cacheOf(call, planner, source)),
  };
}

/** The target keeps its own, and gets none twice. */
export async function copiedCronjobs(
  { db, target: source }: Call<'site'>,
  planner: Planner,
): Promise<CopiedCronjob[]> {
  const [from, to] = [sitePaths(keyOf(source)), sitePaths(keyOf(planner.target))];
  const moved = (command: string): string =>
    command
      .replace(new RegExp(`${from.root}\\b`, 'g'), to.root)
      .replace(new RegExp(`${legacyFolder(keyOf(source))}\\b`, 'g'), to.site);
  const present = await partsOf(db, 'cronjobs', planner.target.id);
  const added = (await partsOf(db, 'cronjobs', source.id))
    .map(({ schedule, command, comment, notifications }) => ({
      schedule,
      command: moved(command),
      comment,
      notifications,
    }))
    .filter(
      ({ schedule, command }) =>
        !present.some((own) => own.schedule === schedule && own.command === command),
    );
  if (present.length + added.length > CRONJOBS_PER_SITE) planner.refuse('cron', TOO_MANY_CRONJOBS);
  return added;
}
