import { readIfExists } from '../../system/files.ts';

export interface Mount {
  /** The folder of the file system that is mounted. */
  readonly root: string;
  readonly path: string;
  readonly type: string;
  readonly options: readonly string[];
}

function unescaped(path: string): string {
  return path.replace(/\\([0-7]{3})/g, (_, octal: string) =>
    String.fromCharCode(parseInt(octal, 8)),
  );
}

/** In the order of mounting, so a later one hides an earlier. */
export function parseMounts(mountinfo: string): Mount[] {
  const lines = mountinfo.matchAll(/^\S+ \S+ \S+ (\S+) (\S+) .* - (\S+) \S* (\S+)$/gm);
  return [...lines].map(([, root = '', path = '', type = '', options = '']) => ({
    root: unescaped(root),
    path: unescaped(path),
    type,
    options: options.split(','),
  }));
}

export async function readMounts(): Promise<Mount[]> {
  return parseMounts((await readIfExists('/proc/self/mountinfo')) ?? '');
}

export function isWithin(folder: string, path: string): boolean {
  return `${path}/`.startsWith(folder.replace(/\/?$/, '/'));
}
