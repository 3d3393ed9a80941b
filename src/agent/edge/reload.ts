import { SECOND } from '../../core/rules/dates.ts';
import { type ProcessId, sendSignal } from '../../system/process-id.ts';
import { waitUntil } from '../../system/waiting.ts';
import { RuntimeApi } from './runtime-api.ts';

const TRIES = 12;

/** A new worker takes over the listening sockets, and the old one ends with its last connection. */
export async function reloadHaproxy(master: ProcessId, api: RuntimeApi): Promise<void> {
  const old = await api.workerPid();
  const isReplaced = async (): Promise<boolean> =>
    ![old, undefined].includes(await api.workerPid());
  // The master ignores the signal for a moment after its own start and after each reload.
  for (let tries = 0; tries < TRIES; tries++) {
    sendSignal(master, 'SIGUSR2');
    if (await waitUntil(isReplaced, 5 * SECOND)) return;
  }
  throw new Error('HAProxy started no new worker.');
}
