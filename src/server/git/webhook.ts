import { buffer } from 'node:stream/consumers';
import { forbidden, notFound } from '../../core/api/errors.ts';
import { gitApi } from '../../core/api/git.ts';
import { OWNER_LOCKED } from '../../core/client/error-text.ts';
import { ownerOwes } from '../access/scope.ts';
import { isBlocked } from '../billing/books.ts';
import { withLease } from '../db/leases.ts';
import type { Db } from '../db/schema.ts';
import { startDeployment } from '../deployments/job.ts';
import { selectDeployments } from '../deployments/queries.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { findJob, stepsOf } from '../jobs/queries.ts';
import { lockedError } from '../lockdowns/locked.ts';
import { tokenHash } from '../secrets.ts';
import { getSite } from '../sites/queries.ts';
import { boundedBody } from '../uploads.ts';
import { signatureOf, whyIgnored } from './pushes.ts';
import { planOf, type RepositoryRow } from './repositories.ts';

/** GitHub's own limit. */
const PAYLOAD_MEGABYTES = 25;

async function checkSignature(
  { db, secrets, http }: Call,
  repository: RepositoryRow,
  body: Buffer,
): Promise<void> {
  const signature = signatureOf(http.headers, body, secrets.open(repository.hook_secret));
  if (signature === 'wrong') throw forbidden('The signature does not match the webhook secret.');
  if (signature === 'none' && repository.hook_signed)
    throw forbidden('Pushes to this URL have been signed, so this one must be too.');
  if (signature === 'right' && !repository.hook_signed)
    await db
      .updateTable('repositories')
      .set({ hook_signed: 1 })
      .where('hook_hash', '=', repository.hook_hash)
      .execute();
}

/** A push's deploy takes the branch's tip, so one that has not begun serves all pushes until it does. */
async function waitingDeployment(db: Db, siteId: number): Promise<number | undefined> {
  const last = await selectDeployments(db, siteId).executeTakeFirst();
  const job = last?.source === 'push' && last.job_id !== null && (await findJob(db, last.job_id));
  return job && job.status === 'pending' && stepsOf(job).every(({ status }) => status === 'pending')
    ? last.id
    : undefined;
}

export const receivePush: Handlers<typeof gitApi>['hook'] = async ({ hookToken }, call) => {
  const { db, http } = call;
  const repository = await db
    .selectFrom('repositories')
    .selectAll()
    .where('hook_hash', '=', tokenHash(hookToken))
    .executeTakeFirst();
  if (!repository) throw notFound('Deployment URL');
  const body = await buffer(boundedBody(http, PAYLOAD_MEGABYTES));
  await checkSignature(call, repository, body);
  const ignored =
    whyIgnored(http.headers, body, repository.branch) ??
    (!repository.autopull && 'Deploying on push is turned off.');
  if (ignored) return { message: ignored, deploymentId: null };
  const site = await getSite(db, repository.site_id);
  if (site.lock_type) throw lockedError(OWNER_LOCKED);
  if (await isBlocked(call, site.customer_id)) throw ownerOwes();
  const deploymentId = await withLease(
    call,
    `pushes to site ${site.id}`,
    async () =>
      (await waitingDeployment(db, site.id)) ??
      startDeployment(call, site, { source: 'push', plan: planOf(repository) }),
  );
  return { message: `Deploying ${repository.branch}.`, deploymentId };
};
