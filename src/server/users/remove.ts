import { endMemberAccess } from '../members/revoke.ts';
import type { Services } from '../services.ts';
import { selectGrants } from '../ssh/queries.ts';

/** Call within `changeForGood`. Closes each way in that the user has made, and gives those sites. */
export async function removeUser(services: Services, id: number): Promise<number[]> {
  const { db } = services;
  const touched = new Set<number>();
  const members = db.selectFrom('bolt_members').selectAll().where('user_id', '=', id);
  for (const member of await members.execute())
    for (const siteId of await endMemberAccess(services, member)) touched.add(siteId);
  const opened = [
    ...(await selectGrants(db).where('users.id', '=', id).execute()),
    ...(await db
      .deleteFrom('ssh_keys')
      .where('added_by', '=', id)
      .where('site_id', 'is not', null)
      .returning('site_id')
      .execute()),
    ...(await db
      .updateTable('sites')
      .set({ ssh_password_hash: null })
      .where('ssh_password_by', '=', id)
      .returning('id as site_id')
      .execute()),
  ];
  for (const { site_id } of opened) if (site_id) touched.add(site_id);
  await db.deleteFrom('users').where('id', '=', id).execute();
  return [...touched];
}
