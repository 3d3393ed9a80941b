import { rm } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import type { SiteSpec } from '../host/specs.ts';
import { removeQuarantine } from './malware/quarantine.ts';
import { updateWordpressLogin } from './mariadb/wordpress-login.ts';
import { phpFolders } from './php/config.ts';
import { trySettings } from './php/trial.ts';
import { hasBlockLists } from './protections/tables.ts';
import { siteConfigFolder, writeSiteConfig } from './sandbox/site-config.ts';
import {
  createSiteFolders,
  hasSiteFolder,
  linkEnvironmentFiles,
  repairSiteFolders,
} from './sandbox/site-folders.ts';
import type { Stack } from './stack.ts';

/** What is stored under one of these is wrong under another. */
function cachingOf(spec: SiteSpec): string {
  const { cacheMode, devModeUntil, domains, proxy, staging, login, modules } = spec;
  return JSON.stringify([
    modules,
    hasBlockLists(spec) && domains.some(({ cdn }) => cdn === 'cloudflare'),
    // The edge applies these two to what we have cached, but not to what a CDN has.
    staging,
    login,
    cacheMode,
    proxy,
    devModeUntil,
    domains.flatMap(({ name, cdn }) => (cdn ? [name, cdn] : [])),
  ]);
}

/** Held in memory before anything is written, so that not even a full disk keeps the site serving. */
async function suspend(stack: Stack, live: SiteSpec): Promise<void> {
  const spec = { ...live, suspended: true, cronjobs: [] };
  stack.sites.remember(spec);
  await Promise.all([
    stack.edge.route(spec),
    stack.cron.end('Its site was suspended.', spec.id),
    stack.php.kill(spec.id),
  ]);
  await stack.cache.purge(spec);
}

function changesPhp(previous: SiteSpec, spec: SiteSpec): boolean {
  return !isDeepStrictEqual([previous.php, previous.timeZone], [spec.php, spec.timeZone]);
}

async function makeLive(stack: Stack, spec: SiteSpec, previous?: SiteSpec): Promise<void> {
  const { machine, sandboxes, php, edge, cache } = stack;
  await stack.firewall.prepareFor(spec, previous);
  await writeSiteConfig(machine, spec);
  await stack.mailSockets.open(spec);
  if (!previous || !hasSiteFolder(sandboxes, spec)) {
    await createSiteFolders(machine, sandboxes, stack.quotas, spec);
  }
  if (previous?.identity?.apiKey !== spec.identity?.apiKey)
    await linkEnvironmentFiles(sandboxes, spec);
  await updateWordpressLogin(machine, sandboxes, spec, previous);
  await stack.cron.end('Its cronjob was deleted.', spec.id, spec.cronjobs);
  if (previous && phpFolders(previous).opcache !== phpFolders(spec).opcache) {
    await php.forgetCompiled(spec);
    await repairSiteFolders(sandboxes, spec);
  }
  if (!spec.suspended)
    await php.refresh(spec, previous !== undefined && changesPhp(previous, spec));
  await edge.route(spec);
  if (previous && cachingOf(previous) !== cachingOf(spec)) await cache.purge(spec);
}

async function removeFiles({ machine, sandboxes }: Stack, spec: SiteSpec): Promise<void> {
  await sandboxes.removeFolder(spec.id, sandboxes.hostFolder(spec));
  await rm(siteConfigFolder(machine, spec), { recursive: true, force: true });
}

export async function applySite(stack: Stack, spec: SiteSpec): Promise<void> {
  // First, and never undone: a revocation, suspension or limit must hold whatever becomes of the rest.
  const held = stack.sites.get(spec.id);
  if (spec.revision >= (held?.revision ?? 0)) {
    await Promise.all([stack.ssh.apply(spec), held && spec.suspended && suspend(stack, held)]);
    await stack.machine.groups.apply(spec);
  }
  // Files that were here before this attempt are never ours to remove.
  const hadFolder = hasSiteFolder(stack.sandboxes, spec);
  const live = stack.sites.get(spec.id);
  // Before the spec is taken, or a visitor who wakes PHP meanwhile would get settings that fail.
  if (live && hadFolder && changesPhp(live, spec))
    await trySettings(stack.machine, stack.sandboxes, spec, live);
  return stack.sites.replace(
    spec,
    (previous) => makeLive(stack, spec, previous),
    async (previous) => {
      if (previous) return makeLive(stack, previous, spec);
      stack.mailSockets.close(spec.id);
      await stack.machine.groups.remove(spec);
      if (!hadFolder) await removeFiles(stack, spec);
      await stack.edge.unroute(spec);
    },
  );
}

export async function removeSite(stack: Stack, spec: SiteSpec): Promise<void> {
  await stack.ssh.remove(spec);
  await stack.edge.unroute(spec);
  // Forgotten before anything is ended, so that nothing can start the site again.
  await stack.sites.forget(spec.id);
  await stack.cron.end('Its site was deleted.', spec.id);
  stack.mailSockets.close(spec.id);
  await stack.php.kill(spec.id);
  await stack.sandboxes.endCommands(spec.id);
  await stack.machine.groups.remove(spec);
  await stack.cache.purge(spec);
  await stack.logs.remove(spec.id);
  await removeQuarantine(stack.machine, spec.id);
  await removeFiles(stack, spec);
}
