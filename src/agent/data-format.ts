import { join } from 'node:path';
import { PRIVATE_FILE, readIfExists } from '../system/files.ts';
import { ensureFiles } from './generated.ts';
import { layoutOf } from './layout.ts';
import type { AgentSettings } from './settings.ts';

/** Raise it with any change to the agent's folder that an earlier release would misread. */
const FORMAT = 1;

function formatPath(settings: AgentSettings): string {
  return join(layoutOf(settings).state, 'format');
}

export async function refuseNewerFormat(settings: AgentSettings): Promise<void> {
  const found = Number((await readIfExists(formatPath(settings))) ?? FORMAT);
  if (found <= FORMAT) return;
  throw new Error(
    `The agent's data in ${settings.dataFolder} was written by a newer Bolt Panel. Install that version again.`,
  );
}

export async function markFormat(settings: AgentSettings): Promise<void> {
  await ensureFiles([{ ...PRIVATE_FILE, path: formatPath(settings), text: `${FORMAT}\n` }]);
}
