import { existsSync } from 'node:fs';
import { mkdir, open, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { mayAskWordpressApi, WORDPRESS_IS_OFFLINE } from '../../host/wordpress-api.ts';
import { run, SYSTEM_PATH } from '../../system/launch.ts';
import { Turns } from '../../system/waiting.ts';
import type { Machine } from '../machine.ts';
import { fingerprintOf } from '../processes/plan.ts';
import { download, downloadRelease, latestRelease, type Release } from './download.ts';

export const DEBIAN_WORDPRESS = '/usr/share/wordpress';
const VERSION_FILE = 'wp-includes/version.php';
const RELEASE_PREFIX = 'release-';

export function isUrl(source: string): boolean {
  return /^https?:\/\//.test(source);
}

async function isZip(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(2), 0, 2, 0).finally(() => file.close());
  return buffer.toString() === 'PK';
}

/** WordPress is at the top of a folder or archive, or in one folder within. */
async function findWordpress(folder: string): Promise<string> {
  const candidates = ['', ...(await readdir(folder))].map((name) => join(folder, name));
  const found = candidates.find((candidate) => existsSync(join(candidate, VERSION_FILE)));
  if (!found) throw new Error(`The WordPress source holds no ${VERSION_FILE}.`);
  return found;
}

export async function wordpressVersion(folder: string): Promise<string> {
  const source = await readFile(join(folder, VERSION_FILE), 'utf8');
  return /\$wp_version = '([^']+)'/.exec(source)?.[1] ?? 'of unknown version';
}

/** Keeps an unpacked WordPress from the operator's source, in a folder that sites can read. */
export class WordpressSource {
  private readonly turns = new Turns();

  constructor(private readonly machine: Machine) {}

  folder(): Promise<string> {
    const source = this.machine.settings.wordpressSource;
    return this.turns.take('', () => {
      if (source === 'latest') return this.latest();
      if (!isUrl(source)) return this.local(source === 'debian' ? DEBIAN_WORDPRESS : source);
      return this.cached(`url-${fingerprintOf(source).slice(0, 16)}`, async (work) => {
        await download(source, join(work, 'archive'));
        await this.unpack(join(work, 'archive'), work);
      });
    });
  }

  /** Every copy of this version that a site here can have been installed from. */
  copiesOf(version: string): Promise<string[]> {
    const { wordpress } = this.machine.layout;
    const holdsIt = async (folder: string): Promise<boolean> =>
      (await wordpressVersion(folder).catch(() => undefined)) === version;
    return this.turns.take('', async () => {
      // A site may have come from another machine, where it was installed from the same package.
      if (await holdsIt(DEBIAN_WORDPRESS)) await this.local(DEBIAN_WORDPRESS);
      const folders = (await readdir(wordpress)).map((name) => join(wordpress, name));
      const holding = await Promise.all(folders.map(holdsIt));
      return folders.filter((_folder, index) => holding[index]);
    });
  }

  /** One of wordpress.org's. Its name keeps an old one from being installed when the latest is not to be had. */
  release(version: string): Promise<string> {
    const download = `${this.machine.settings.wordpressReleases}/wordpress-${version}.zip`;
    return this.turns.take('', () => this.fetched(`reference-${version}`, { version, download }));
  }

  private fetched(name: string, release: Release): Promise<string> {
    return this.cached(name, async (work) => {
      await downloadRelease(release, join(work, 'archive'));
      await this.unpack(join(work, 'archive'), work);
    });
  }

  private async latest(): Promise<string> {
    const { settings, layout, log } = this.machine;
    try {
      if (!mayAskWordpressApi(settings)) throw new Error(WORDPRESS_IS_OFFLINE);
      const release = await latestRelease(settings.wordpressApi);
      return await this.fetched(RELEASE_PREFIX + release.version, release);
    } catch (error) {
      const newest = (await readdir(layout.wordpress))
        .filter((name) => name.startsWith(RELEASE_PREFIX))
        .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
        .at(-1);
      if (!newest && !existsSync(DEBIAN_WORDPRESS)) throw error;
      if (mayAskWordpressApi(settings))
        log.error('The latest WordPress is not to be had; using the copy on this machine', error);
      return newest ? join(layout.wordpress, newest) : this.local(DEBIAN_WORDPRESS);
    }
  }

  private async local(path: string): Promise<string> {
    if (!existsSync(path)) throw new Error(`The WordPress source ${path} does not exist.`);
    const isFolder = (await stat(path)).isDirectory();
    const marker = await stat(isFolder ? join(await findWordpress(path), VERSION_FILE) : path);
    const name = `local-${fingerprintOf(path, marker.ctimeMs, marker.size).slice(0, 16)}`;
    return this.cached(name, async (work) => {
      if (!isFolder) return this.unpack(path, work);
      // Links are followed: Debian's package points at libraries all over the machine.
      const args = ['-RL', '--', await findWordpress(path), join(work, 'wordpress')];
      await run({ program: this.machine.programs.cp, args });
    });
  }

  private async unpack(archive: string, into: string): Promise<void> {
    const { unzip, tar } = this.machine.programs;
    const command = (await isZip(archive))
      ? { program: unzip, args: ['-q', archive, '-d', into] }
      : { program: tar, args: ['--no-same-owner', '-xf', archive, '-C', into] };
    await run({ ...command, env: { PATH: SYSTEM_PATH } }, 'Unpacking WordPress');
  }

  private async cached(name: string, fill: (work: string) => Promise<void>): Promise<string> {
    const { wordpress } = this.machine.layout;
    const [folder, work] = [join(wordpress, name), join(wordpress, 'work')];
    if (existsSync(folder)) return folder;
    await rm(work, { recursive: true, force: true });
    await mkdir(work, { mode: 0o700 });
    try {
      await fill(work);
      const found = await findWordpress(work);
      for (const stray of ['archive', 'wp-config.php', '.htaccess']) {
        await rm(join(found, stray), { force: true });
      }
      await run({ program: '/bin/chmod', args: ['-R', 'u=rwX,go=rX', found] });
      await rename(found, folder);
      return folder;
    } finally {
      await rm(work, { recursive: true, force: true });
    }
  }
}
