import { ApiError } from '../../core/api/errors.ts';
import { gitApi, NOT_CONNECTED, type Repository } from '../../core/api/git.ts';
import { buildRequest } from '../../core/client/request.ts';
import {
  DEFAULT_PLAN,
  deployKeysUrl,
  usesDeployKey,
  type DeployPlan,
} from '../../core/rules/git.ts';
import type { Permission } from '../../core/rules/permissions.ts';
import type { Contact, Remote } from '../../host/operations.ts';
import type { Db, RowOf } from '../db/schema.ts';
import type { Services } from '../services.ts';
import { apiUrl } from '../sites/identity.ts';
import type { SiteRecord } from '../sites/queries.ts';
import { fingerprintOf } from '../ssh/queries.ts';

export type RepositoryRow = RowOf<'repositories'>;

export function findRepository(db: Db, siteId: number): Promise<RepositoryRow | undefined> {
  return db.selectFrom('repositories').selectAll().where('site_id', '=', siteId).executeTakeFirst();
}

export async function getRepository(db: Db, siteId: number): Promise<RepositoryRow> {
  const repository = await findRepository(db, siteId);
  if (!repository) throw new ApiError(404, NOT_CONNECTED);
  return repository;
}

/** The stored plan, or the default one, with whatever `changes` name. */
export function planOf(
  stored: { plan: string | null } | undefined,
  changes: Partial<DeployPlan> = {},
): DeployPlan {
  const plan = stored?.plan ? (JSON.parse(stored.plan) as DeployPlan) : DEFAULT_PLAN;
  const {
    localpath = plan.localpath,
    atomic = plan.atomic,
    build = plan.build,
    shared = plan.shared,
  } = changes;
  return { localpath, atomic, build, shared };
}

export function remoteOf(
  { secrets }: Services,
  site: SiteRecord,
  { url, branch, host_keys }: RepositoryRow,
): Remote {
  return {
    url,
    branch,
    privateKey: site.deploy_key ? secrets.open(site.deploy_key) : undefined,
    hostKeys: JSON.parse(host_keys) as string[],
  };
}

/** Pins the host keys that a contact gave, unless the repository has been changed meanwhile. */
export async function recordContact(
  db: Db,
  { id, url, host_keys }: RepositoryRow,
  { hostKeys, failure }: Contact,
): Promise<void> {
  const pinned = new Set([...(JSON.parse(host_keys) as string[]), ...hostKeys]);
  await db
    .updateTable('repositories')
    .set({
      host_keys: JSON.stringify([...pinned].slice(0, 50)),
      is_verified: failure ? undefined : 1,
    })
    .where(({ and }) => and({ id, url, host_keys }))
    .execute();
}

export function presentRepository(
  { secrets, settings }: Services,
  site: SiteRecord,
  permissions: readonly Permission[],
): Repository | null {
  if (site.git_url === null) return null;
  const secret = (sealed: string | null): string | undefined =>
    sealed && permissions.includes('site.run') ? secrets.open(sealed) : undefined;
  const token = secret(site.hook_token);
  return {
    repodef: site.git_url,
    branch: site.git_branch ?? '',
    autopull: site.autopull === 1,
    ...planOf(site),
    publickey: usesDeployKey(site.git_url) ? site.deploy_public_key : null,
    deployKeysUrl: deployKeysUrl(site.git_url),
    deploymentUrl:
      token && apiUrl(settings) + buildRequest(gitApi.hook, { hookToken: token }, false).path,
    webhookSecret: secret(site.hook_secret),
    hostKeys: (JSON.parse(site.host_keys ?? '[]') as string[]).map((line) =>
      line.replace(/ (.*)/, (_all, key: string) => ` ${fingerprintOf(key)}`),
    ),
    isVerified: site.is_verified === 1,
    commit: site.live_commit,
    last_message: site.live_message,
    last_trigger: site.live_since,
    last_status: site.deploy_status,
  };
}
