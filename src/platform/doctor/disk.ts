import { existsSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Check } from '../../agent/checks/check.ts';
import { formatStorage } from '../../core/rules/units.ts';
import type { Settings } from '../settings.ts';

const LEAST_FREE_MB = 500;

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

export const diskCheck: Check<Settings> = {
  name: 'Disk space',
  async run({ data }) {
    const { bavail, bsize } = await statfs(nearestExisting(data));
    const megabytes = (bavail * bsize) / 1024 ** 2;
    const free = `${formatStorage(megabytes)} free`;
    if (megabytes >= LEAST_FREE_MB) return free;
    return {
      problem: `The data folder has only ${free}.`,
      fix: 'Free some space, or move it with --data.',
    };
  },
};
