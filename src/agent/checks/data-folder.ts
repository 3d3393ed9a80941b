import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { isRoot } from '../../host/identities.ts';
import type { Check } from './check.ts';

function closedAncestor(path: string): string | undefined {
  const parent = dirname(path);
  if (parent === path) return undefined;
  const closed = existsSync(parent) && (statSync(parent).mode & 0o001) === 0;
  return closed ? parent : closedAncestor(parent);
}

/** As root, the server, the daemons and the sites have uids that must walk to the data folder. */
export const dataFolderCheck: Check = {
  name: 'Data folder',
  run({ dataFolder }) {
    const real = existsSync(dataFolder) ? realpathSync(dataFolder) : dataFolder;
    const closed = isRoot() ? closedAncestor(real) : undefined;
    if (!closed) return dataFolder;
    return {
      problem: `Sites run under their own users, and these cannot enter ${closed}.`,
      fix: `Choose a folder under /var/lib with --data, or run: chmod o+x ${closed}`,
    };
  },
};
