import type { Lifetime } from '../lifetime.ts';
import type { ServerStarted } from '../server-messages.ts';
import type { Settings } from '../settings.ts';
import { claimDataFolder, startServerPart } from '../start-parts.ts';

/** Runs the server once from here, since a service would show the first admin's password only to the journal. */
export async function startOnce(settings: Settings, dist: string): Promise<ServerStarted> {
  const endings: (() => Promise<unknown>)[] = [];
  const lifetime: Lifetime = {
    signal: new AbortController().signal,
    onEnd: (ending) => endings.unshift(ending),
  };
  try {
    await claimDataFolder(lifetime, settings, ['server']);
    return await startServerPart(lifetime, settings, dist);
  } finally {
    for (const ending of endings) await ending();
  }
}
