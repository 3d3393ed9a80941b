import { INSTALL_WORDPRESS } from '../../core/api/jobs.ts';
import type { Site } from '../../core/api/sites.ts';
import { isWithin } from '../../core/rules/domains.ts';
import { shownWebRoot } from '../../core/rules/site-paths.ts';
import type { Caller } from '../access/caller.ts';
import { permissionsAt } from '../access/scope.ts';
import { locationName } from '../catalogue/offers.ts';
import { primaryDomain, primaryUrl } from '../domains/primary.ts';
import { redirectSettingsOf } from '../domains/redirects.ts';
import { presentRepository } from '../git/repositories.ts';
import { lockNotice } from '../lockdowns/locked.ts';
import { presentPhp } from '../php/settings.ts';
import { timestamp, type Services } from '../services.ts';
import { mailRouteOf } from '../site-mail/route.ts';
import { fingerprintOf } from '../ssh/queries.ts';
import {
  internalDomain,
  internalUrl,
  isSuspended,
  keyOf,
  sitePlace,
  type SiteRecord,
} from './queries.ts';

function statusOf(site: SiteRecord): Site['status'] {
  if (site.deleted_at !== null) return 'deleting';
  if (isSuspended(site)) return 'suspended';
  if (site.applied_revision === 0) return site.refusal === null ? 'waiting' : 'error';
  if (site.before_image !== null) return 'pending';
  if (site.server_status !== 'online') return 'offline';
  return site.job_kind === INSTALL_WORDPRESS ? 'installing' : 'online';
}

function noticeOf({ remedy, refusal, undone, disabled_reason }: SiteRecord): string | null {
  if (disabled_reason !== null)
    return `Support has disabled this site, so it answers no visitors.${disabled_reason && ` The reason: ${disabled_reason}`}`;
  if (remedy !== null) return `The site's server is not available. ${remedy}`;
  if (undone !== null) return `The server refused the last change, so it was undone. ${undone}`;
  return refusal && `The server cannot apply the site's settings. ${refusal}`;
}

export function devModeEnd(services: Services, { dev_mode_until }: SiteRecord): string | null {
  return dev_mode_until !== null && dev_mode_until > timestamp(services) ? dev_mode_until : null;
}

export function presentSite(call: Services & { caller: Caller }, site: SiteRecord): Site {
  const { settings, secrets, caller } = call;
  const permissions = permissionsAt(caller, sitePlace(site));
  const hostname = internalDomain(settings, site);
  return {
    id: site.id,
    title: site.title,
    state: site.state,
    status: statusOf(site),
    notice: noticeOf(site) ?? lockNotice(site),
    enabled: site.deleted_at === null && !isSuspended(site),
    disabledReason: site.disabled_reason,
    reverseProxy: site.reverse_proxy,
    dedicated: site.dedicated === 1,
    isDeleted: site.deleted_at !== null,

    boltId: site.bolt_id,
    boltName: site.bolt_name,
    boltInternalName: site.bolt_internal_name,
    internalName: site.internal_name,
    hostname,
    internalUrl: internalUrl(settings, site, 'http'),
    internalHttpsUrl: internalUrl(settings, site, 'https'),
    domains: site.domain_names?.split(' ') ?? [],
    primaryDomain: primaryDomain(settings, site),
    primaryUrl: primaryUrl(settings, site),
    ...redirectSettingsOf(site),
    ip: site.ip,
    ipv6: site.ipv6,
    location: site.location,
    locationName: locationName(settings, site.location),
    webRoot: shownWebRoot(keyOf(site), site.is_legacy === 1),
    cacheMode: site.cache_mode,
    timeZone: site.time_zone,
    ssh: site.ssh_access !== 'none',
    sftp: site.ssh_access !== 'none',
    sshAccess: site.ssh_access,
    // Only browsers and curl know that *.localhost is this machine.
    sshHost: (isWithin(hostname, 'localhost') && (site.ip ?? site.ipv6)) || hostname,
    sshPort: site.ssh_port ?? settings.sshPort,
    sshHostKey: site.ssh_host_key,
    sshHostFingerprint: site.ssh_host_key && fingerprintOf(site.ssh_host_key),
    git: presentRepository(call, site, permissions),
    ...presentPhp(call, site),
    devMode: devModeEnd(call, site) !== null,
    devModeUntil: devModeEnd(call, site),
    cloudflareLock: site.cloudflare_lock === 1,
    onHold: site.on_hold === 1,
    mailRoute: mailRouteOf(settings, site),
    lockUser: site.lock_user,
    lockPassword:
      site.lock_password !== null && permissions.includes('site.run')
        ? secrets.open(site.lock_password)
        : undefined,
    cms: site.cms,
    backedUpAt: site.backed_up_at,
    backupProblem: site.backup_problem,
    hasUnseenPassword: site.cms !== null && site.wordpress_login !== null,
    activeJobId: site.job_id,
    activeJobKind: site.job_kind,
    apikey: permissions.includes('site.run') ? secrets.open(site.api_key) : undefined,
    createdAt: site.created_at,
    permissions,
  };
}
