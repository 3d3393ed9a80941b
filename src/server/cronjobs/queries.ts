import type { Db } from '../db/schema.ts';
import { lockTypeOf } from '../lockdowns/locked.ts';

export function selectCronjobs(db: Db) {
  return db
    .selectFrom('cronjobs')
    .innerJoin('sites', 'sites.id', 'cronjobs.site_id')
    .innerJoin('bolts', 'bolts.id', 'sites.bolt_id')
    .selectAll('cronjobs')
    .select([
      'sites.title as site_title',
      'sites.time_zone',
      'sites.deleted_at',
      'sites.disabled_reason',
      'sites.on_hold',
      lockTypeOf('bolts.customer_id').as('lock_type'),
      'sites.bolt_id',
      'bolts.customer_id',
      'bolts.server_id',
    ])
    .select(({ selectFrom }) =>
      selectFrom('cron_runs')
        .select('status')
        .whereRef('cronjob_id', '=', 'cronjobs.id')
        .orderBy('cron_runs.id', 'desc')
        .limit(1)
        .as('last_status'),
    );
}

export type CronjobRecord = Awaited<
  ReturnType<ReturnType<typeof selectCronjobs>['execute']>
>[number];

export function findCronjob(db: Db, id: number): Promise<CronjobRecord | undefined> {
  return selectCronjobs(db).where('cronjobs.id', '=', id).executeTakeFirst();
}
