import type { AlertKind } from '../../core/api/alerts.ts';
import { DAY, formatDate, formatDateTime } from '../../core/rules/dates.ts';
import { formatStorage } from '../../core/rules/units.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { failedBackups, lostSites, overdueBackups } from '../backups/alerts.ts';
import { backupJob, nightlyBackupJob } from '../backups/backup-job.ts';
import { isExpiring, selectCertificates } from '../certificates/queries.ts';
import { malwareCauses } from '../malware/alerts.ts';
import { panelCertificateTroubles } from '../panel-route/certificate.ts';
import {
  allServers,
  isLowOnDisk,
  onlineServers,
  reportOf,
  type ServerRecord,
  versionMismatch,
} from '../servers/queries.ts';
import { overdueMachineCertificates } from '../servers/renewal.ts';
import { timestamp, type Services } from '../services.ts';
import { feedTroubles } from '../vulnerabilities/feed-state.ts';

/** Something that needs attention now. */
export interface Cause {
  readonly subjectId: number;
  /** Tells two causes with one subject apart. */
  readonly mark?: string;
  readonly text: string;
  readonly path: string;
}

type Finder = (services: Services) => Promise<Cause[]>;

function aboutServer(server: ServerRecord, text: string, mark?: string): Cause {
  return {
    subjectId: server.id,
    mark,
    text: `${server.hostname}: ${text}`,
    path: webPaths.server(server.id),
  };
}

const serversDown: Finder = async ({ db }) =>
  (await allServers(db)).flatMap((server) => {
    if (!server.was_ready) return [];
    const since = server.quiet_since && `Quiet since ${formatDateTime(server.quiet_since)} UTC. `;
    if (server.status !== 'online')
      return aboutServer(server, `${since ?? ''}${server.remedy ?? 'It is offline.'}`);
    return (reportOf(server)?.facts.stoppedDaemons ?? []).map((name) =>
      aboutServer(server, `${name} does not start.`, name),
    );
  });

const lowDisks: Finder = async ({ db, settings }) =>
  (await allServers(db)).flatMap((server) => {
    const { storage = 0, storageFree = 0 } = reportOf(server)?.facts ?? {};
    return isLowOnDisk(settings, server)
      ? aboutServer(server, `${formatStorage(storageFree)} of ${formatStorage(storage)} is free.`)
      : [];
  });

const otherVersions: Finder = async ({ db }) =>
  (await onlineServers(db)).flatMap((server) => {
    const mismatch = versionMismatch(server);
    return mismatch ? aboutServer(server, mismatch) : [];
  });

const sitesDown: Finder = async ({ db }) => {
  const ids = (await allServers(db)).flatMap((server) =>
    server.status === 'online' ? (reportOf(server)?.downSites ?? []) : [],
  );
  const sites = await db
    .selectFrom('sites')
    .select(['id', 'bolt_id', 'title', 'internal_name'])
    .where('id', 'in', [0, ...ids.slice(0, 10_000)])
    .where('deleted_at', 'is', null)
    .execute();
  return sites.map(({ id, bolt_id, title, internal_name }) => ({
    subjectId: id,
    text: `${title} (${internal_name}) does not answer.`,
    path: webPaths.site(bolt_id, id),
  }));
};

const failedJobs: Finder = async (services) => {
  const jobs = await services.db
    .selectFrom('jobs')
    .select(['id', 'title', 'error', 'finished_at'])
    .where('status', '=', 'failed')
    // These have an alert of their own, which ends with the next backup that works.
    .where('kind', 'not in', [backupJob.kind, nightlyBackupJob.kind])
    .where('finished_at', '>', timestamp(services, -DAY))
    .execute();
  return jobs.map(({ id, title, error, finished_at }) => ({
    subjectId: id,
    mark: finished_at ?? undefined,
    text: `${title}: ${error ?? ''}`,
    path: webPaths.job(id),
  }));
};

const expiringCertificates: Finder = async (services) => {
  const certificates = await selectCertificates(services.db).where(isExpiring(services)).execute();
  return certificates.map(({ id, domain, expires_at, bolt_id, site_id }) => ({
    subjectId: id,
    mark: expires_at ?? undefined,
    text: `${domain} is valid until ${formatDate(expires_at ?? 0)}.`,
    path: webPaths.certificates(bolt_id, site_id),
  }));
};

const waitingAccounts: Finder = async ({ db }) => {
  const users = db.selectFrom('users').select(['id', 'customer_id', 'email']);
  return (await users.where('signup_state', '=', 'manual_verification_needed').execute()).map(
    ({ id, customer_id, email }) => ({
      subjectId: customer_id,
      text: `${email} waits to be verified.`,
      path: webPaths.customer(id),
    }),
  );
};

const lockdowns: Finder = async ({ db }) => {
  const rows = await db
    .selectFrom('lockdowns')
    .innerJoin('users', 'users.customer_id', 'lockdowns.customer_id')
    .selectAll('lockdowns')
    .select(['email', 'users.id as user_id'])
    .execute();
  return rows.map(({ id, customer_id, user_id, email, lock_type, comment }) => ({
    subjectId: customer_id,
    mark: `${id}`,
    text: `${email} is under a ${lock_type} lockdown${comment && `: ${comment}`}`,
    path: webPaths.customer(user_id),
  }));
};

export const CAUSES: Record<AlertKind, Finder> = {
  server_down: serversDown,
  sites_lost: lostSites,
  site_down: sitesDown,
  low_disk: lowDisks,
  version_mismatch: otherVersions,
  backup_failed: failedBackups,
  backup_overdue: overdueBackups,
  malware: malwareCauses,
  vulnerability_feed: feedTroubles,
  job_failed: failedJobs,
  certificate_expiring: async (services) => [
    ...(await panelCertificateTroubles(services)),
    ...(await overdueMachineCertificates(services)),
    ...(await expiringCertificates(services)),
  ],
  account_waiting: waitingAccounts,
  lockdown: lockdowns,
};
