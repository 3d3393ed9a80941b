import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { api } from '../../src/core/api/registry.ts';
import { PANEL } from '../support/commands.ts';
import { Platform } from '../support/platform.ts';
import { memoryOf, ourProcesses } from './pss.ts';

const SIZES = [200, 2000];
const TARGET = 1.3;
const FILES_TO_A_MEGABYTE = 4;

/** Nine tenths are files that do not compress, and the rest is a dump. */
function writeSite(folder, megabytes) {
  const root = join(folder, 'site');
  for (let count = 0; count < megabytes * 0.9 * FILES_TO_A_MEGABYTE; count++) {
    mkdirSync(join(root, `${count % 50}`), { recursive: true });
    writeFileSync(
      join(root, `${count % 50}/${count}.jpg`),
      randomBytes(2 ** 20 / FILES_TO_A_MEGABYTE),
    );
  }
  writeFileSync(join(root, 'index.php'), '<?php echo 1;');
  const dump = join(folder, 'dump.sql');
  writeFileSync(dump, 'CREATE TABLE posts (id INT AUTO_INCREMENT PRIMARY KEY, body TEXT);\n');
  for (let written = 0; written < megabytes * 0.1; written++) {
    const rows = Array.from({ length: 512 }, () => `('${randomBytes(1024).toString('hex')}')`);
    appendFileSync(dump, `INSERT INTO posts (body) VALUES ${rows.join()};\n`);
  }
  const archive = join(folder, 'site.tar');
  execFileSync('tar', ['-cf', archive, '--remove-files', '-C', root, '.']);
  return { archive, dump };
}

async function peakOf(work) {
  let [peak, isDone] = [0, false];
  const done = work().finally(() => (isDone = true));
  done.catch(() => undefined);
  for (; !isDone; await sleep(100)) peak = Math.max(peak, memoryOf(ourProcesses()));
  await done;
  return peak;
}

async function peaksWith(megabytes) {
  const platform = new Platform({ PANEL_UPLOAD_MEGABYTES: '4096' }, { bin: PANEL });
  try {
    await platform.serve();
    const { archive, dump } = writeSite(platform.folder, megabytes);
    const site = await platform.createSite({ plan: 'business' });
    const target = await platform.admin.client.call(api.sites.create, {
      boltId: site.boltId,
      title: 'The copy',
    });
    return {
      import: await peakOf(() =>
        platform.json(`sites import ${archive} --dump ${dump} --site ${site.id} --yes`),
      ),
      copy: await peakOf(() =>
        platform.json(`sites copy ${site.id} ${target.id} --skip-backup --yes`),
      ),
      backup: await peakOf(() => platform.json(`backups create --site ${site.id}`)),
    };
  } finally {
    await platform.remove();
  }
}

export async function memory() {
  const [small, large] = [await peaksWith(SIZES[0]), await peaksWith(SIZES[1])];
  return Object.keys(small).map((name) => ({
    name: `peak memory of ${name}`,
    [`MB at ${SIZES[0]} MB`]: Math.round(small[name]),
    [`MB at ${SIZES[1]} MB`]: Math.round(large[name]),
    ratio: Number((large[name] / small[name]).toFixed(2)),
    target: TARGET,
    met: large[name] <= TARGET * small[name],
  }));
}
