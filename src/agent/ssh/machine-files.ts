// What sshd's own /etc shows of the machine's, for the sandboxes of logins to mount.
import { realpathSync, statSync } from 'node:fs';
import { rm, symlink } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { ensureFolder } from '../../system/files.ts';
import { LIBRARY_CACHE, readOnly, readOnlyIfPresent } from '../sandbox/bubblewrap.ts';
import { SHARED_FILES } from '../sandbox/sandboxes.ts';

interface MachineFiles {
  /** For bubblewrap, once /etc and /run are ours. */
  readonly mounts: readonly string[];
  readonly prepare: () => Promise<void>;
}

const isFile = (path: string): boolean =>
  statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/**
 * apt and DHCP replace single files, and a mounted file that has been replaced cannot be mounted
 * again. So the folder around each is mounted aside, and a link in `etc` leads there.
 */
export function machineFiles(etc: string): MachineFiles {
  const paths = [...SHARED_FILES, LIBRARY_CACHE];
  const files = paths.filter(isFile).map((path) => ({
    link: join(etc, relative('/etc', path)),
    real: realpathSync(path),
    aside: `/run/around-${basename(path)}`,
  }));
  return {
    mounts: [
      ...paths.filter((path) => !isFile(path)).flatMap(readOnlyIfPresent),
      ...files.flatMap(({ real, aside }) => readOnly(dirname(real), aside)),
    ],
    async prepare() {
      // Left to bubblewrap, the folder around a mount point would be closed to logins.
      await ensureFolder(join(etc, 'ssl'), { mode: 0o755 });
      for (const { link, real, aside } of files) {
        await rm(link, { force: true });
        await symlink(join(aside, basename(real)), link);
      }
    },
  };
}
