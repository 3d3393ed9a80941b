import { ApiError, conflict } from '../../core/api/errors.ts';
import { gitApi, NOT_CONNECTED, type Repository } from '../../core/api/git.ts';
import { DEFAULT_BRANCH } from '../../core/rules/git.ts';
import { asFlag } from '../db/schema.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { randomToken, tokenHash } from '../secrets.ts';
import { timestamp, type Services } from '../services.ts';
import { liveAgent, refuseIfDeleted } from '../sites/live.ts';
import { presentSite } from '../sites/present.ts';
import { getSite } from '../sites/queries.ts';
import { newDeployKey } from './deploy-key.ts';
import {
  getRepository,
  planOf,
  recordContact,
  remoteOf,
  type RepositoryRow,
} from './repositories.ts';
import { receivePush } from './webhook.ts';

export function newHook({
  secrets,
}: Services): Pick<RepositoryRow, 'hook_token' | 'hook_hash' | 'hook_secret' | 'hook_signed'> {
  const token = randomToken('bph');
  return {
    hook_token: secrets.seal(token),
    hook_hash: tokenHash(token),
    hook_secret: secrets.seal(randomToken('bps')),
    hook_signed: 0,
  };
}

async function ensureKey(
  { db, secrets, target: site }: Call<'site'>,
  replace = false,
): Promise<void> {
  const { privateKey, publicKey } = newDeployKey(site.internal_name);
  const update = db
    .updateTable('sites')
    .set({ deploy_key: secrets.seal(privateKey), deploy_public_key: publicKey })
    .where('id', '=', site.id);
  await (replace ? update : update.where('deploy_key', 'is', null)).execute();
}

async function show(_input: unknown, call: Call<'site'>): Promise<Repository & { id: number }> {
  const { id, git } = presentSite(call, await getSite(call.db, call.target.id));
  if (!git) throw new ApiError(404, NOT_CONNECTED);
  return { id, ...git };
}

export const gitHandlers: Handlers<typeof gitApi> = {
  show,
  hook: receivePush,

  async connect(input, call) {
    const { siteId, repodef, branch = DEFAULT_BRANCH, autopull = true } = input;
    refuseIfDeleted(call.target);
    await ensureKey(call);
    const inserted = await call.db
      .insertInto('repositories')
      .values({
        site_id: siteId,
        url: repodef,
        branch,
        autopull: asFlag(autopull),
        plan: JSON.stringify(planOf(undefined, input)),
        host_keys: '[]',
        is_verified: 0,
        ...newHook(call),
        created_at: timestamp(call),
      })
      .onConflict((taken) => taken.column('site_id').doNothing())
      .returning('id')
      .executeTakeFirst();
    if (!inserted)
      throw conflict('The site has a repository already. Change that one, or delete it first.');
    return show(input, call);
  },

  async update(input, call) {
    const { siteId, repodef, branch, autopull } = input;
    const old = await getRepository(call.db, siteId);
    await call.db
      .updateTable('repositories')
      .set({
        url: repodef,
        branch,
        autopull: autopull === undefined ? undefined : asFlag(autopull),
        plan: JSON.stringify(planOf(old, input)),
        ...(repodef && repodef !== old.url && { is_verified: 0 }),
        ...(input.forgetHostKey && { host_keys: '[]' }),
        ...(input.refreshDeploymentUrl && newHook(call)),
      })
      .where('id', '=', old.id)
      .execute();
    return show(input, call);
  },

  async disconnect({ siteId }, { db }) {
    await db.deleteFrom('repositories').where('site_id', '=', siteId).execute();
  },

  async generateKey({ siteId, replace }, call) {
    await ensureKey(call, replace);
    return { publickey: (await getSite(call.db, siteId)).deploy_public_key ?? '' };
  },

  async test({ siteId }, call) {
    const repository = await getRepository(call.db, siteId);
    const agent = await liveAgent(call, call.target);
    const contact = await agent.call(
      'testRepository',
      { siteId, remote: remoteOf(call, call.target, repository) },
      call.http.signal,
    );
    await recordContact(call.db, repository, contact);
    return {
      success: !contact.failure,
      message:
        contact.failure ?? `The repository can be read, and has the branch ${repository.branch}.`,
    };
  },
};
