// What takes a job.
import { execFileSync } from 'node:child_process';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { PAGES } from '../../../src/agent/pages.ts';
import { COPY_JOB, OVERWRITE_JOBS } from '../../../src/core/api/jobs.ts';
import { api } from '../../../src/core/api/registry.ts';
import { folderWith } from '../../support/folders.ts';
import { PASSWORD, unique } from '../../support/people.ts';
import { Fact, presence } from './model.ts';
import { PAGE } from './scene.ts';

function deploys({ platform, send, rows, pageOf, deployed }) {
  const siteId = deployed.id;
  return new Fact('deploy', {
    next: () => unique('release'),
    recorded: async () =>
      (await rows(api.deployments.list, { siteId })).find(({ isLive }) => isLive)?.message ??
      'none',
    write(file) {
      const folder = folderWith(platform.folder, { 'index.php': PAGE, 'version.txt': file });
      const body = Readable.from([execFileSync('tar', ['-cC', folder, '.'])]);
      return send(api.deployments.fromUpload, { siteId, file, atomic: true }, { body });
    },
    served: async () => (await pageOf(deployed)).files,
  });
}

function backups({ call, send, rows, deployed }) {
  const siteId = deployed.id;
  const newest = async () =>
    (await rows(api.backups.list, { siteId })).find(({ status }) => status === 'completed');
  return new Fact('backup', {
    next: () => unique('backup'),
    recorded: async () => (await newest())?.note,
    write: (note) => send(api.backups.create, { siteId, note }),
    async served() {
      const backup = await newest();
      const download = backup && (await call(api.backups.download, { backupId: backup.id }));
      const archive = download && gunzipSync(await buffer(download.bytes));
      return archive?.includes(PAGE) ? backup.note : undefined;
    },
  });
}

function overwrites({ send, rows, pageOf, overwritten, source, backup }) {
  const copy = { siteId: source.id, targetId: overwritten.id, files: true, database: true };
  return new Fact('copy and restore', {
    next: (present) => (present === 'copied' ? 'restored' : 'copied'),
    async recorded() {
      const jobs = await rows(api.jobs.list, { siteId: overwritten.id, status: 'completed' });
      const last = jobs.find(({ kind }) => OVERWRITE_JOBS.includes(kind));
      return last?.kind === COPY_JOB ? 'copied' : 'restored';
    },
    write: (version) =>
      version === 'copied'
        ? send(api.copies.start, { ...copy, skipBackup: true })
        : send(api.backups.restore, { backupId: backup.id, skipBackup: true }),
    async served() {
      const { files, table } = await pageOf(overwritten);
      return files === table ? files : `${files} files and a ${table} table`;
    },
  });
}

function databases({ send, rows, pageOf, deployed }) {
  const { boltId } = deployed;
  return presence('database', {
    removes: (value) => !value,
    find: async () => (await rows(api.databases.listInBolt, { boltId }))[0],
    add: () => send(api.databases.create, { boltId, name: 'passing', password: PASSWORD }),
    remove: ({ id }) => send(api.databases.delete, { boltId, databaseId: id }),
    async served() {
      const login = new URLSearchParams({ user: this.lastFound?.dbUser, password: PASSWORD });
      return (await pageOf(deployed, `&${login}`)).getsIn;
    },
  });
}

/** Which of the platform's own pages a site with no files shows. */
async function pageAt({ get }, site) {
  if (!site) return 'unknownHost';
  const { text } = await get(site.internalUrl);
  return Object.keys(PAGES).find((name) => PAGES[name] === text);
}

function sites(scene) {
  const { send, rows } = scene;
  const [{ boltId }, title] = [scene.deployed, 'Fleeting'];
  return presence('site', {
    removes: (value) => !value,
    find: async () => (await rows(api.sites.listInBolt, { boltId, q: title }))[0],
    add: () => send(api.sites.create, { boltId, title }),
    remove: ({ id }) => send(api.sites.delete, { siteId: id }),
    async served() {
      return { placeholder: true, unknownHost: false }[await pageAt(scene, this.lastFound)];
    },
  });
}

function bolts(scene) {
  const { send, rows } = scene;
  const name = 'Passing';
  let bolt, site;
  return new Fact('Bolt', {
    next: (present) => ({ erased: 'live', live: 'archived', archived: 'erased' })[present],
    removes: (value) => value === 'erased',
    async recorded() {
      const [live] = await rows(api.bolts.list, { name });
      bolt = live ?? (await rows(api.bolts.archive, { name }))[0];
      site = bolt?.environments[0] ?? site;
      if (!bolt) return 'erased';
      if (!live || live.status === 'deleting') return 'archived';
      return live.environments.length === 1 ? 'live' : 'without its site';
    },
    write: (value) =>
      ({
        live: () => send(api.bolts.create, { name }),
        archived: () => send(api.bolts.delete, { boltId: bolt.id, cancelImmediately: true }),
        erased: () => send(api.bolts.erase, { boltId: bolt.id }),
      })[value](),
    served: async () =>
      ({ placeholder: 'live', suspended: 'archived', unknownHost: 'erased' })[
        await pageAt(scene, site)
      ],
  });
}

export function jobFacts(scene) {
  return [deploys, backups, overwrites, databases, sites, bolts].map((make) => make(scene));
}
