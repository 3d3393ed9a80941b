// The entry of the server's own process. It is built as one file, so that nothing is left to
// load from a folder that it may no longer enter once it has given up root.
import { once } from 'node:events';
import { messageOf } from '../core/rules/text.ts';
import { loadWebFiles } from '../server/http/web-files.ts';
import { startServer } from '../server/server.ts';
import { createLog } from '../system/log.ts';
import { becomeUser } from './privileges.ts';
import type { ServerAnswer, ServerOrder, ServerStarted } from './server-messages.ts';

async function start(
  order: ServerOrder,
  signal: AbortSignal,
): Promise<ServerStarted & { stop(): Promise<void> }> {
  const { serves, webFolder, uid } = order;
  const common = {
    web: loadWebFiles(webFolder),
    log: createLog('server', 'api' in serves ? undefined : serves.logLevel),
  };
  if (!('api' in serves)) {
    return startServer({ ...common, settings: serves, signal, giveUpRoot: () => becomeUser(uid) });
  }
  const { startWebOnly } = await import('../server/web-only.ts');
  const server = await startWebOnly({ ...common, ...serves });
  becomeUser(uid);
  return server;
}

function answer(message: ServerAnswer, then?: () => void): void {
  process.send?.(message, undefined, undefined, then);
}

process.umask(0o077);
process.stderr.on('error', () => undefined);
// Our parent was killed. Everything acknowledged is on disk, and the next start needs the port.
process.on('disconnect', () => process.exit(1));
const stopping = new AbortController();
process.on('SIGTERM', () => stopping.abort());
const stopRequested = once(stopping.signal, 'abort');
const [order] = (await once(process, 'message')) as [ServerOrder];
try {
  const server = await start(order, stopping.signal);
  answer({ url: server.url, firstAdmin: server.firstAdmin });
  await stopRequested;
  await server.stop();
  process.exit(0);
} catch (error) {
  answer({ error: messageOf(error) }, () => process.exit(1));
}
