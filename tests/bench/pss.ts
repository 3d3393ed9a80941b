import { readFileSync } from 'node:fs';
import { familyOf, identify } from '../../src/system/process-id.ts';

function pssOf(pid) {
  try {
    return Number(
      /^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1] ?? 0,
    );
  } catch {
    return 0;
  }
}

/** All that we have started: the CLI, the server, the agent, the daemons and every helper. */
export function ourProcesses() {
  const family = familyOf([identify(process.pid)]);
  return family.map(({ pid }) => pid).filter((pid) => pid !== process.pid);
}

/** In MB. Pages that processes share are counted once. */
export function memoryOf(pids) {
  return pids.reduce((sum, pid) => sum + pssOf(pid), 0) / 1024;
}
