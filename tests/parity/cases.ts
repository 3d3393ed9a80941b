import { expect } from 'vitest';
import { jobsApi } from '../../src/core/api/jobs.ts';
import { sitesApi } from '../../src/core/api/sites.ts';
import { tokensApi } from '../../src/core/api/tokens.ts';
import { usersApi } from '../../src/core/api/users.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { createUser, unique } from '../support/people.ts';
import { textAt, visit } from '../support/visit.ts';
import { ACCOUNT_CASES } from './account-cases.ts';
import { BACKUP_CASES } from './backup-cases.ts';
import { BILLING_CASES } from './billing-cases.ts';
import { DATABASE_CASES } from './database-cases.ts';
import { DOMAIN_CASES } from './domain-cases.ts';
import { FIREWALL_CASES } from './firewall-cases.ts';
import { GIT_CASES } from './git-cases.ts';
import { GOING_LIVE_CASES } from './going-live-cases.ts';
import { MALWARE_CASES } from './malware-cases.ts';
import { MOVING_CASES } from './moving-cases.ts';
import { becomes, boltScene, goes, runSql, siteScene } from './scenes.ts';
import { SECURITY_CASES } from './security-cases.ts';
import { SPEED_CASES } from './speed-cases.ts';
import { STAFF_CASES } from './staff-cases.ts';
import { TOOL_CASES } from './tool-cases.ts';
import { VULNERABILITY_CASES } from './vulnerability-cases.ts';

/** A job that has not begun, since this holds its site's lock until `release`. */
async function jobScene(platform) {
  const { person, row: site } = await siteScene(platform);
  const lease = (statement) => runSql(platform, statement, `work on site ${site.id}`);
  lease("insert into leases (name, holder, expires_at) values (?, 'test', '9999')");
  const row = await person.client.call(sitesApi.installWordpress, { siteId: site.id });
  const shown = () => person.client.call(jobsApi.show, { jobId: row.id });
  const release = () => lease('delete from leases where name = ?');
  return { person, row, place: 'jobs', path: webPaths.jobs, shown, release };
}

function userScene({ admin }, list, place, values) {
  const email = `${unique('new')}@example.com`;
  const shown = async () => (await admin.client.call(list, { email })).rows[0];
  return becomes({ person: admin, values: { email }, place, path: webPaths[place], shown }, values);
}

async function tokenScene(platform) {
  const person = await createUser(platform);
  const shown = async () => (await person.client.call(tokensApi.list, {})).rows;
  return { person, place: 'tokens', path: webPaths.tokens, shown };
}

export const CASES = {
  ...DOMAIN_CASES,
  ...TOOL_CASES,
  ...GOING_LIVE_CASES,
  ...FIREWALL_CASES,
  ...SECURITY_CASES,
  ...VULNERABILITY_CASES,
  ...GIT_CASES,
  ...MOVING_CASES,
  ...DATABASE_CASES,
  ...SPEED_CASES,
  ...ACCOUNT_CASES,
  ...STAFF_CASES,
  ...BILLING_CASES,
  ...BACKUP_CASES,
  ...MALWARE_CASES,
  'bolts.rename': async (platform) => becomes(await boltScene(platform), { name: 'web-shop' }),
  async 'sites.create'(platform) {
    const scene = await boltScene(platform);
    const environments = [{ title: 'Shop staging', state: 'staging' }];
    return becomes(
      { ...scene, creates: true, path: webPaths.sites(scene.row.id) },
      { environments },
    );
  },
  'sites.rename': async (platform) => becomes(await siteScene(platform), { title: 'Summer shop' }),
  'sites.setState': async (platform) =>
    becomes(await siteScene(platform), { state: 'development' }),
  'sites.delete': async (platform) => goes(await siteScene(platform)),
  async 'sites.installWordpress'(platform) {
    const scene = await siteScene(platform);
    const users = `${scene.row.internalUrl}/wp-json/wp/v2/users`;
    return {
      ...scene,
      check: async () => expect(await textAt(users)).toContain('"slug":"editor"'),
    };
  },
  'sites.showWordpressPassword': async (platform) =>
    becomes(await siteScene(platform, { wordpress: true }), { hasUnseenPassword: false }),
  'cache.setMode': async (platform) => becomes(await siteScene(platform), { cacheMode: 'all' }),
  async 'cache.purgeAll'(platform) {
    const scene = await siteScene(platform, { files: { 'style.css': 'body {}' } });
    const cache = async () => (await visit(`${scene.row.internalUrl}/style.css`)).cache;
    expect([await cache(), await cache()]).toEqual(['MISS', 'HIT']);
    return { ...scene, check: async () => expect(await cache()).toBe('MISS') };
  },
  'jobs.cancel': async (platform) => becomes(await jobScene(platform), { status: 'canceled' }),
  async 'jobs.retry'(platform) {
    const scene = await jobScene(platform);
    await scene.person.client.call(jobsApi.cancel, { jobId: scene.row.id });
    scene.release();
    return becomes(scene, { status: 'completed' });
  },
  'tokens.create': async (platform) => becomes(await tokenScene(platform), [{ name: 'deploy' }]),
  async 'tokens.revoke'(platform) {
    const scene = await tokenScene(platform);
    return becomes(
      { ...scene, row: await scene.person.client.call(tokensApi.create, { name: 'old' }) },
      [],
    );
  },
  'users.createCustomer': (platform) =>
    userScene(platform, usersApi.listCustomers, 'customers', { name: 'Example Shop' }),
  'users.createStaff': (platform) =>
    userScene(platform, usersApi.listStaff, 'staff', { role: 'admin' }),
};
