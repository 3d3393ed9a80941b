import type { Deployment } from '../../core/api/deployments.ts';
import { notFound } from '../../core/api/errors.ts';
import type { Caller } from '../access/caller.ts';
import { permissionsAt } from '../access/scope.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { planOf } from '../git/repositories.ts';
import { sitePlace, type SiteRecord } from '../sites/queries.ts';

/** Newest first. */
export function selectDeployments(db: Db, siteId: number) {
  return db
    .selectFrom('deployments')
    .leftJoin('jobs', 'jobs.id', 'deployments.job_id')
    .selectAll('deployments')
    .select(['jobs.status', 'jobs.error'])
    .where('deployments.site_id', '=', siteId)
    .orderBy('deployments.id', 'desc');
}

export type DeploymentRecord = Awaited<
  ReturnType<ReturnType<typeof selectDeployments>['execute']>
>[number];

export async function getDeployment(db: Db, siteId: number, id: number): Promise<DeploymentRecord> {
  const deployment = await selectDeployments(db, siteId)
    .where('deployments.id', '=', id)
    .executeTakeFirst();
  if (!deployment) throw notFound('Deployment');
  return deployment;
}

export function releaseOf({ id, release_id }: RowOf<'deployments'>): number {
  return release_id ?? id;
}

/** Each rollback goes one further back. After a deploy that broke off in place, the last whole one is meant. */
export async function previousDeployment(
  db: Db,
  siteId: number,
): Promise<DeploymentRecord | undefined> {
  const applied = selectDeployments(db, siteId).where('applied_at', 'is not', null);
  const [live, ...earlier] = await applied.clearOrderBy().orderBy('applied_at', 'desc').execute();
  return (
    live &&
    earlier.find(
      (other) => other.is_complete && (!live.is_complete || releaseOf(other) < releaseOf(live)),
    )
  );
}

export function presentDeployment(
  caller: Caller,
  site: SiteRecord,
  deployment: DeploymentRecord,
): Deployment {
  const { localpath, atomic } = planOf(deployment);
  return {
    id: deployment.id,
    environmentId: site.id,
    source: deployment.source,
    // Jobs are not kept for ever.
    status: deployment.status ?? (deployment.is_complete ? 'completed' : 'failed'),
    error: deployment.error,
    isLive: deployment.id === site.live_deployment,
    branch: deployment.branch,
    commit: deployment.commit_hash,
    message: deployment.message,
    localpath,
    atomic,
    jobId: deployment.job_id,
    createdAt: deployment.created_at,
    permissions: permissionsAt(caller, sitePlace(site)),
  };
}
