import { rolesWith } from '../../core/rules/permissions.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { siteIdsOf } from '../bolts/delete-job.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { newHook } from '../git/handlers.ts';
import { mailAlert } from '../mail/outbox.ts';
import type { Services } from '../services.ts';
import { newKeyColumns } from '../sites/identity.ts';
import { getSite } from '../sites/queries.ts';
import { siteLimitOf } from './queries.ts';

type Membership = Pick<RowOf<'bolt_members'>, 'bolt_id' | 'user_id' | 'role' | 'site_ids'>;

/** Whoever could run code has seen the site's key, and with it could add a cronjob. */
async function replaceSiteKeys(services: Services, siteIds: readonly number[]): Promise<void> {
  for (const id of siteIds)
    await services.db
      .updateTable('sites')
      .set(newKeyColumns(services))
      .where('id', '=', id)
      .execute();
}

/** Whoever could run code has seen the deployment URL too. Gives whether the site has one. */
async function replaceHook(services: Services, siteId: number): Promise<boolean> {
  const replacing = services.db
    .updateTable('repositories')
    .set(newHook(services))
    .where('site_id', '=', siteId);
  return (await replacing.returning('id').executeTakeFirst()) !== undefined;
}

/** Pushes would otherwise stop deploying with nobody knowing why. */
async function tellOfNewHook(services: Services, site_id: number): Promise<void> {
  const { title, bolt_id, customer_id } = await getSite(services.db, site_id);
  await mailAlert(
    services,
    { customer_id, bolt_id, site_id },
    {
      subject: `${title} has a new deployment URL`,
      paragraphs: [
        'A user who knew the old one has lost access to the site. If pushes should deploy, give your git host the new URL and secret.',
      ],
      path: webPaths.git(bolt_id, site_id),
    },
  );
}

async function sitesOpenTo(db: Db, member: Membership | undefined): Promise<number[]> {
  if (!member || !rolesWith('site.run').includes(member.role)) return [];
  return (await siteIdsOf(db, member.bolt_id)).filter(
    (id) => siteLimitOf(member)?.includes(id) ?? true,
  );
}

/** For a lockdown, which keeps the memberships. A key belongs to its site, so no check would stop it. */
export async function replaceKeysSeenBy(services: Services, customerId: number): Promise<void> {
  const { db } = services;
  const users = db.selectFrom('users').select('id').where('customer_id', '=', customerId);
  const members = db.selectFrom('bolt_members').selectAll().where('user_id', 'in', users);
  for (const member of await members.execute())
    await replaceSiteKeys(services, await sitesOpenTo(db, member));
}

/** Closes the ways in that a member has made, at the sites that `after` no longer opens. Gives those sites. */
export async function endMemberAccess(
  services: Services,
  before: Membership,
  after?: Membership,
): Promise<number[]> {
  const { db } = services;
  const kept = await sitesOpenTo(db, after);
  const lost = (await sitesOpenTo(db, before)).filter((id) => !kept.includes(id));
  const { user_id } = before;
  if (user_id === null || lost.length === 0) return [];
  const ownKeys = db.selectFrom('ssh_keys').select('id').where('user_id', '=', user_id);
  await db
    .deleteFrom('ssh_grants')
    .where('site_id', 'in', lost)
    .where('key_id', 'in', ownKeys)
    .execute();
  await db
    .deleteFrom('ssh_keys')
    .where('site_id', 'in', lost)
    .where('added_by', '=', user_id)
    .execute();
  await db
    .updateTable('sites')
    .set({ ssh_password_hash: null })
    .where('id', 'in', lost)
    .where('ssh_password_by', '=', user_id)
    .execute();
  await replaceSiteKeys(services, lost);
  for (const id of lost) if (await replaceHook(services, id)) await tellOfNewHook(services, id);
  return lost;
}

/** Closes every way in that a Bolt's owner and users have had. Gives its sites. */
export async function endAllAccess(services: Services, boltId: number): Promise<number[]> {
  const { db } = services;
  const siteIds = await siteIdsOf(db, boltId);
  for (const table of ['bolt_members', 'credentials'] as const)
    await db.deleteFrom(table).where('bolt_id', '=', boltId).execute();
  for (const id of siteIds) {
    for (const table of ['ssh_grants', 'ssh_keys'] as const)
      await db.deleteFrom(table).where('site_id', '=', id).execute();
    await replaceHook(services, id);
  }
  await db
    .updateTable('sites')
    .set({ ssh_password_hash: null })
    .where('bolt_id', '=', boltId)
    .execute();
  await replaceSiteKeys(services, siteIds);
  return siteIds;
}
