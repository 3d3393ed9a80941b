import { buffer } from 'node:stream/consumers';
import type { SiteSpec } from '../../host/specs.ts';
import { phpLogPath } from '../php/config.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import { LOG_LIMIT, type LogFiles } from './reading.ts';

// The site can write this log's folder, so it is read and rotated inside the sandbox.

const PATIENCE = 10_000;

export function phpLogFiles(sandboxes: Sandboxes, spec: SiteSpec): LogFiles {
  return {
    path: phpLogPath(spec),
    async stat(file) {
      const { stdout } = await sandboxes.tryRun(spec, {
        chore: true,
        program: 'find',
        args: [file, '-maxdepth', '0', '-type', 'f', '-printf', '%i %s'],
      });
      const [, inode, size] = /^(\d+) (\d+)$/.exec(stdout) ?? [];
      return inode ? { inode, size: Number(size) } : undefined;
    },
    async read(file, position, length) {
      const args = [
        `if=${file}`,
        'iflag=skip_bytes,count_bytes',
        'bs=64K',
        `skip=${position}`,
        `count=${length}`,
        'status=none',
      ];
      const { stdin, stdout, stderr } = sandboxes.start(
        spec,
        { chore: true, program: 'dd', args },
        AbortSignal.timeout(PATIENCE),
      );
      stdin?.end();
      stderr?.resume();
      return stdout ? buffer(stdout) : Buffer.alloc(0);
    },
  };
}

export async function rotatePhpLog(sandboxes: Sandboxes, spec: SiteSpec): Promise<void> {
  const path = phpLogPath(spec);
  const args = [
    path,
    '-maxdepth',
    '0',
    '-size',
    `+${LOG_LIMIT}c`,
    '-exec',
    'mv',
    '-fT',
    path,
    `${path}.1`,
    ';',
  ];
  await sandboxes.tryRun(spec, { chore: true, program: 'find', args });
}
