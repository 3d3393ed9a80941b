import { open, stat } from 'node:fs/promises';
import type { LogFiles } from './reading.ts';

/** A log that lies in a folder of ours. */
export function ownLogFiles(path: string): LogFiles {
  return {
    path,
    stat: (file) =>
      stat(file, { bigint: true }).then(
        ({ ino, size }) => ({ inode: `${ino}`, size: Number(size) }),
        () => undefined,
      ),
    async read(file, position, length) {
      const handle = await open(file);
      const { buffer, bytesRead } = await handle
        .read(Buffer.alloc(length), 0, length, position)
        .finally(() => handle.close());
      return buffer.subarray(0, bytesRead);
    },
  };
}
