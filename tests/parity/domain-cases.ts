import { expect, onTestFinished } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { makeCertificate } from '../support/pem.ts';
import { unique } from '../support/people.ts';
import { visit } from '../support/visit.ts';
import { becomes, goes, runSql, siteScene } from './scenes.ts';

const newName = () => `${unique('name')}.example.com`;

export async function domainScene(platform, flags = '') {
  const { person, row: site } = await siteScene(platform);
  const { json } = await platform.panel(
    `domains add ${newName()} --site ${site.id} --json${flags}`,
  );
  const shown = () => person.client.call(api.domains.show, { siteId: site.id, domainId: json.id });
  return {
    person,
    row: await shown(),
    order: json.order,
    place: 'domains',
    path: webPaths.allDomains,
    shown,
  };
}

async function certificateScene(platform, type = 'self-signed') {
  const { person, order: row } = await domainScene(platform, ` --ssl ${type}`);
  const shown = () => person.client.call(api.certificates.show, { certificateId: row.id });
  return {
    person,
    row,
    place: 'certificates',
    path: webPaths.certificates(row.boltId, row.environmentId),
    shown,
  };
}

const unlink = (platform, name) => platform.panel(`certs unlink ${name} --yes`);
const served = (type) => ({ certificates: [{ type, status: 'ACTIVE' }] });
const renewed = (scene) =>
  becomes(scene, {
    status: 'ACTIVE',
    fingerprint: expect.not.stringMatching(scene.row.fingerprint),
  });

async function redirects(scene, to) {
  return {
    ...scene,
    check: async () => expect((await visit(scene.row.internalUrl)).headers.location).toBe(to),
  };
}

export const DOMAIN_CASES = {
  async 'domains.add'(platform) {
    const [scene, name] = [await siteScene(platform), newName()];
    return becomes({ ...scene, values: { name } }, { domains: [name, scene.row.hostname] });
  },
  'domains.delete': async (platform) => goes(await domainScene(platform)),
  async 'certificates.order'(platform, { dns }) {
    const scene = await domainScene(platform);
    await dns.point(scene.row.name);
    return becomes(
      { ...scene, values: { type: 'SECTIGO' }, question: '$99/year' },
      served('SECTIGO'),
    );
  },
  async 'certificates.import'(platform) {
    const scene = await domainScene(platform);
    const { path, keyPath } = makeCertificate(platform.folder, { names: [scene.row.name] });
    return becomes(
      { ...scene, values: { certificate: path, privateKey: keyPath } },
      served('IMPORTED'),
    );
  },
  async 'certificates.link'(platform) {
    const scene = await domainScene(platform, ' --ssl self-signed');
    await unlink(platform, scene.row.name);
    return becomes(
      { ...scene, values: { certificateId: `${scene.order.id}` }, search: scene.row.name },
      served('SELF_SIGNED'),
    );
  },
  'certificates.unlink': async (platform) =>
    becomes(await domainScene(platform, ' --ssl self-signed'), { certificates: [] }),
  async 'certificates.completeDnsChallenge'(platform, { dns }) {
    const scene = await certificateScene(platform, 'lets-encrypt');
    await dns.answerChallenges(scene.row);
    return becomes(scene, { status: 'ACTIVE' });
  },
  'certificates.renew': async (platform) => renewed(await certificateScene(platform)),
  'certificates.setAutoRenewal': async (platform) =>
    becomes(await certificateScene(platform), { autoRenew: false }),
  'certificates.reprocess': async (platform) =>
    renewed({ ...(await certificateScene(platform)), person: platform.admin }),
  async 'certificates.delete'(platform) {
    const scene = await certificateScene(platform);
    await unlink(platform, scene.row.domain);
    return goes(scene);
  },
  async 'redirects.forceHttps'(platform) {
    const scene = await siteScene(platform);
    return redirects(scene, `${scene.row.internalHttpsUrl}/`);
  },
  async 'redirects.forceHttpsTo'(platform) {
    runSql(platform, 'update servers set is_legacy = 1');
    onTestFinished(() => runSql(platform, 'update servers set is_legacy = 0'));
    return redirects(await siteScene(platform), 'https://example.com/');
  },
  'redirects.toDomain': async (platform) =>
    redirects(await siteScene(platform), 'https://example.com/'),
  async 'redirects.delete'(platform) {
    const scene = await siteScene(platform);
    await platform.panel(`redirects set --site ${scene.row.id} --to example.com`);
    return redirects(scene, undefined);
  },
};
