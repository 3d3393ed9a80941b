import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { familyOf, isAlive } from '../../src/system/process-id.ts';

function readOr(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

function everyPid() {
  return readdirSync('/proc').filter((name) => /^\d+$/.test(name));
}

export function commandOf(pid) {
  return readOr(`/proc/${pid}/cmdline`).replaceAll('\0', ' ');
}

export function statusOf(pid, field) {
  return parseInt(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(readOr(`/proc/${pid}/status`))?.[1]);
}

export function childrenOf(parent) {
  return everyPid().filter((pid) => statusOf(pid, 'PPid') === parent);
}

/** Asks the kernel, not our records: each process that names this folder or has it mounted. */
export function processesUsing(folder) {
  // A bind mount names its source from the root of that file system.
  const source = folder.replace(/^\/dev\/shm/, '');
  const outside = readOr('/proc/self/mountinfo').includes(source);
  return everyPid()
    .filter(
      (pid) =>
        commandOf(pid).includes(folder) ||
        (!outside && readOr(`/proc/${pid}/mountinfo`).includes(source)),
    )
    .map(commandOf)
    .filter((command) => command !== '');
}

/** The long-lived processes that a platform has on record, by name. */
export function recorded(data) {
  const folder = join(data, 'agent/processes');
  const files = readdirSync(folder).filter((file) => file.endsWith('.json'));
  const records = files.map((file) => [
    file.replace('.json', ''),
    JSON.parse(readOr(join(folder, file)) || 'null'),
  ]);
  return Object.fromEntries(records.filter(([, record]) => record && isAlive(record.main)));
}

export function recordedFamily(data) {
  return familyOf(Object.values(recorded(data)).flatMap((record) => record.family));
}
