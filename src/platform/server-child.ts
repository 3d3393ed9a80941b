import type { ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import { SECOND } from '../core/rules/dates.ts';
import { exitCode, inherited, launch } from '../system/launch.ts';
import type { Log } from '../system/log.ts';
import { repeat } from '../system/waiting.ts';
import type { Lifetime } from './lifetime.ts';
import type { ServerAnswer, ServerOrder, ServerStarted } from './server-messages.ts';

const STOP_GRACE = 15 * SECOND;

function isRunning(child: ChildProcess): boolean {
  return child.exitCode === null && child.signalCode === null;
}

function spawnServer(
  distFolder: string,
  order: ServerOrder,
): [ChildProcess, Promise<ServerStarted>] {
  const command = {
    program: process.execPath,
    // A small young generation: the server is mostly idle, and this keeps its memory down.
    args: ['--max-semi-space-size=2', join(distFolder, 'server.js')],
    env: inherited('NODE_EXTRA_CA_CERTS', 'SystemRoot'),
  };
  const child = launch(command, { stdio: ['ignore', 'ignore', 'inherit', 'ipc'], detached: true });
  const started = new Promise<ServerStarted>((resolve, reject) => {
    child.once('message', (answer: ServerAnswer) =>
      'error' in answer ? reject(new Error(answer.error)) : resolve(answer),
    );
    child
      .on('error', reject)
      .once('close', () => reject(new Error('The server stopped while starting.')));
  });
  child.send(order);
  return [child, started];
}

async function stopServer(
  child: ChildProcess,
  { serves }: Pick<ServerOrder, 'serves'>,
): Promise<void> {
  if (!isRunning(child)) return;
  const draining = 'api' in serves ? 0 : serves.drainSeconds * SECOND;
  const timer = setTimeout(() => child.kill('SIGKILL'), draining + STOP_GRACE);
  child.kill('SIGTERM');
  await exitCode(child).finally(() => clearTimeout(timer));
}

/** Runs the server in a process of its own, which gives up root, and starts it again if it dies. */
export async function superviseServer(
  lifetime: Lifetime,
  distFolder: string,
  order: Omit<ServerOrder, 'webFolder'>,
  log: Log,
): Promise<ServerStarted> {
  const start = (): ReturnType<typeof spawnServer> =>
    spawnServer(distFolder, { ...order, webFolder: join(distFolder, 'web') });
  let [child, started] = start();
  lifetime.onEnd(() => stopServer(child, order));
  // At once, since a server that waits for its database would keep us from ever getting to the end.
  lifetime.signal.addEventListener('abort', () => child.kill('SIGTERM'));
  if (lifetime.signal.aborted) child.kill('SIGTERM');
  const first = await started;
  const revive = async (): Promise<void> => {
    if (isRunning(child) || lifetime.signal.aborted) return;
    log.info('The server has stopped; starting it again');
    [child, started] = start();
    await started;
  };
  const watch = repeat(SECOND, revive, (error) => log.error('The server did not start', error));
  lifetime.onEnd(() => watch.stop());
  return first;
}
