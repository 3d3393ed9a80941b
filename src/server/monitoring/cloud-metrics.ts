import { sql } from 'kysely';
import { progress } from '../../core/api/jobs.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { MEBIBYTE } from '../../core/rules/units.ts';
import { platformBackupState } from '../backups/platform-state.ts';
import { allServers, reportOf } from '../servers/queries.ts';
import type { Services } from '../services.ts';
import { gauge, type Metric, type Sample } from './exposition.ts';

const count = sql<number | string>`count(*)`.as('count');

/** Every other column becomes a label. */
function counted(rows: readonly { count: number | string }[]): Sample[] {
  return rows.map(({ count, ...labels }) => ({ labels, value: Number(count) }));
}

async function jobMetrics(services: Services): Promise<Metric[]> {
  const { db, clock } = services;
  const jobs = db.selectFrom('jobs');
  const rows = await jobs.select(['kind', 'status', count]).groupBy(['kind', 'status']).execute();
  // With zeros, so that a kind's first failure shows as a rise.
  const all = [...new Set(rows.map(({ kind }) => kind))].flatMap((kind) =>
    progress.options.map(
      (status) =>
        rows.find((row) => row.kind === kind && row.status === status) ?? {
          kind,
          status,
          count: 0,
        },
    ),
  );
  const oldest = await jobs
    .select('created_at')
    .where('status', '=', 'pending')
    .orderBy('id')
    .limit(1)
    .executeTakeFirst();
  return [
    gauge('panel_jobs', 'Jobs on record.', counted(all)),
    gauge(
      'panel_oldest_pending_job_seconds',
      'The age of the oldest job that waits.',
      oldest ? (clock.now() - Date.parse(oldest.created_at)) / SECOND : 0,
    ),
  ];
}

type Facts = NonNullable<ReturnType<typeof reportOf>>['facts'];

const FACTS: readonly (readonly [string, string, (facts: Facts) => number])[] = [
  ['threads', "The processor's threads.", (facts) => facts.threads],
  ['load', 'The mean load of five minutes.', (facts) => facts.load],
  ['memory_bytes', 'All memory.', (facts) => facts.memory * MEBIBYTE],
  ['memory_free_bytes', 'Available memory.', (facts) => facts.memoryFree * MEBIBYTE],
  ['storage_bytes', "The size of the sites' file system.", (facts) => facts.storage * MEBIBYTE],
  ['storage_free_bytes', 'What is free of it.', (facts) => facts.storageFree * MEBIBYTE],
  [
    'stopped_daemons',
    'Daemons that should run and do not.',
    (facts) => facts.stoppedDaemons.length,
  ],
];

async function serverMetrics({ db }: Services): Promise<Metric[]> {
  const servers = (await allServers(db)).map((server) => ({ ...server, report: reportOf(server) }));
  const each = (
    name: string,
    help: string,
    valueOf: (server: (typeof servers)[number]) => number | null | undefined,
  ): Metric =>
    gauge(
      `panel_server_${name}`,
      help,
      servers.flatMap((server) => {
        const value = valueOf(server);
        const labels = { server: server.id, hostname: server.hostname, location: server.location };
        return typeof value === 'number' ? [{ labels, value }] : [];
      }),
    );
  const perServer = (
    name: string,
    help: string,
    rows: { server_id: number; count: number | string }[],
  ): Metric => {
    const counts = new Map(rows.map((row) => [row.server_id, Number(row.count)]));
    return each(name, help, ({ id }) => counts.get(id) ?? 0);
  };
  const bolts = db
    .selectFrom('bolts')
    .where('bolts.deleted_at', 'is', null)
    .select(['bolts.server_id', count])
    .groupBy('bolts.server_id');
  const sites = bolts
    .innerJoin('sites', 'sites.bolt_id', 'bolts.id')
    .where('sites.deleted_at', 'is', null);
  const pending = db
    .selectFrom('desired_states')
    .whereRef('applied_revision', '<', 'revision')
    .select(['server_id', count])
    .groupBy('server_id');
  const seconds = (time: string | null): number | null =>
    time === null ? null : Date.parse(time) / SECOND;
  return [
    each('up', 'Whether its agent answers and can host.', ({ status }) =>
      Number(status === 'online'),
    ),
    perServer('bolts', 'Its Bolts.', await bolts.execute()),
    perServer('sites', 'Its sites.', await sites.execute()),
    perServer(
      'pending_specs',
      'Sites, Bolts and settings with a change that it has not applied.',
      await pending.execute(),
    ),
    each('down_sites', 'Sites that fail their probe.', ({ report }) => report?.downSites.length),
    each('report_timestamp_seconds', 'When it last reported its figures.', ({ facts_at }) =>
      seconds(facts_at),
    ),
    ...FACTS.map(([name, help, valueOf]) =>
      each(name, help, ({ report }) => report && valueOf(report.facts)),
    ),
  ];
}

async function backlogMetrics(services: Services): Promise<Metric[]> {
  const { db } = services;
  const alerts = db
    .selectFrom('alerts')
    .where('resolved_at', 'is', null)
    .select(['kind', count])
    .groupBy('kind');
  const waiting = (
    table: 'mails' | 'site_mails',
    sender: string,
  ): Promise<{ count: number | string }[]> =>
    db
      .selectFrom(table)
      .where('status', '=', 'pending')
      .select([sql.lit(sender).as('sender'), count])
      .execute();
  const mails = [...(await waiting('mails', 'panel')), ...(await waiting('site_mails', 'sites'))];
  const { at } = await platformBackupState(db);
  return [
    gauge('panel_alerts', "Staff's open alerts.", counted(await alerts.execute())),
    gauge('panel_pending_mails', 'Mails that the relay has not taken yet.', counted(mails)),
    gauge(
      'panel_platform_backup_timestamp_seconds',
      'When the platform was last backed up, or 0.',
      at ? Date.parse(at) / SECOND : 0,
    ),
  ];
}

/** From the database, so every replica gives the same. No agent is asked. */
export async function cloudMetrics(services: Services): Promise<Metric[]> {
  return [
    ...(await jobMetrics(services)),
    ...(await serverMetrics(services)),
    ...(await backlogMetrics(services)),
  ];
}
