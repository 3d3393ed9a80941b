import { existsSync } from 'node:fs';
import { layoutOf } from '../agent/layout.ts';
import { MARIADB_STOP_GRACE } from '../agent/mariadb/daemon.ts';
import { Tracked } from '../agent/processes/tracked.ts';
import { SECOND } from '../core/rules/dates.ts';
import { countOf } from '../core/rules/text.ts';
import type { Io } from '../terminal/io.ts';
import type { Given } from '../terminal/joined.ts';
import { lockPart } from './lock.ts';
import { agentSettingsOf } from './parts.ts';
import { loadSettings } from './settings.ts';

/** The edge goes first and the database last, so that no request finds half a stack. */
function turnOf({ name }: Tracked): number {
  return name === 'haproxy' ? 0 : name === 'mariadb' ? 2 : 1;
}

/** Ends what an agent left serving. The records stay, so that the next agent tidies up after them. */
export async function stopDaemons(given: Given, io: Io): Promise<number> {
  const settings = loadSettings(given, io.env);
  const layout = layoutOf(agentSettingsOf(settings));
  if (!existsSync(layout.processes)) {
    io.stderr.write(`No agent has run on ${settings.data}, so there is nothing to stop.\n`);
    return 0;
  }
  const release = await lockPart(settings.data, 'agent');
  try {
    const running = (await Tracked.findAll(layout)).filter(({ alive }) => alive);
    for (const [turn, grace] of [5 * SECOND, 5 * SECOND, MARIADB_STOP_GRACE].entries()) {
      const due = running.filter((process) => turnOf(process) === turn);
      await Promise.all(due.map((process) => process.end('SIGTERM', grace)));
    }
    io.stderr.write(`Stopped ${countOf(running.length, 'daemon')}.\n`);
    return 0;
  } finally {
    await release();
  }
}
