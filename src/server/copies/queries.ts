import type { SiteCopy } from '../../core/api/copies.ts';
import { notFound } from '../../core/api/errors.ts';
import type { Progress } from '../../core/api/jobs.ts';
import type { Caller } from '../access/caller.ts';
import { permissionsAt, placeOfSitePart } from '../access/scope.ts';
import type { Db } from '../db/schema.ts';
import { UNFINISHED } from '../jobs/queries.ts';
import { touchesContent, type Overwrite } from '../overwrite/order.ts';

/** From or to this site. */
export function selectCopies(db: Db, siteId: number) {
  return db
    .selectFrom('site_copies as copies')
    .innerJoin('jobs', 'jobs.id', 'copies.job_id')
    .leftJoin('jobs as undo', 'undo.id', 'copies.undo_job_id')
    .selectAll('copies')
    .select([
      'jobs.status',
      'jobs.error',
      'jobs.steps',
      'jobs.input',
      'jobs.finished_at',
      'jobs.customer_id',
      'jobs.bolt_id',
      'undo.status as undo_status',
    ])
    .select(({ selectFrom }) =>
      selectFrom('backups')
        .select('backups.id')
        .whereRef('backups.site_id', '=', 'copies.target_id')
        .whereRef('backups.job_id', '=', 'copies.job_id')
        .where('backups.snapshot', 'is not', null)
        .orderBy('backups.id', 'desc')
        .limit(1)
        .as('backup_id'),
    )
    .where(({ eb, or }) =>
      or([eb('copies.source_id', '=', siteId), eb('copies.target_id', '=', siteId)]),
    )
    .orderBy('copies.id', 'desc');
}

export type CopyRecord = Awaited<ReturnType<ReturnType<typeof selectCopies>['execute']>>[number];

export async function getCopy(db: Db, siteId: number, jobId: number): Promise<CopyRecord> {
  const copy = await selectCopies(db, siteId).where('copies.job_id', '=', jobId).executeTakeFirst();
  if (!copy) throw notFound('Copy');
  return copy;
}

export function orderOfCopy({ input }: CopyRecord): Overwrite {
  return JSON.parse(input) as Overwrite;
}

export function undoState(copy: CopyRecord): SiteCopy['undo'] {
  if (copy.undo_status === 'completed') return 'done';
  if (copy.undo_status !== null && UNFINISHED.includes(copy.undo_status)) return 'begun';
  const hasWayBack = copy.backup_id !== null || !touchesContent(orderOfCopy(copy));
  return copy.status === 'completed' && hasWayBack ? 'possible' : 'impossible';
}

const STATUSES: Record<Progress, SiteCopy['status']> = {
  pending: 'PENDING',
  in_progress: 'IN_PROGRESS',
  completed: 'COMPLETED',
  failed: 'FAILED',
  canceled: 'FAILED',
};

export function presentCopy(caller: Caller, copy: CopyRecord): SiteCopy {
  return {
    id: copy.job_id,
    status: STATUSES[copy.status],
    error: copy.status === 'canceled' ? 'It was canceled.' : copy.error,
    steps: JSON.parse(copy.steps) as SiteCopy['steps'],
    sourceId: copy.source_id,
    sourceTitle: copy.source_title,
    targetId: copy.target_id,
    targetTitle: copy.target_title,
    targetBoltId: copy.bolt_id,
    parts: [...(orderOfCopy(copy).parts ?? [])],
    backupId: copy.backup_id,
    undo: undoState(copy),
    by: copy.started_by,
    createdAt: copy.created_at,
    finishedAt: copy.finished_at,
    permissions: permissionsAt(caller, placeOfSitePart({ ...copy, site_id: copy.target_id })),
  };
}
