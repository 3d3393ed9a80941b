import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { parseJson } from '../../core/client/transport.ts';
import { PRIVATE_FILE, readIfExists, writeWhole } from '../../system/files.ts';
import { remedyText, type Problem } from '../checks/check.ts';
import { layoutOf } from '../layout.ts';
import type { Machine } from '../machine.ts';
import type { AgentSettings } from '../settings.ts';
import { survey, type Controller } from './hierarchies.ts';
import { findQuotas } from './quotas.ts';

export const LIMIT_NAMES = {
  memory: 'Memory limits',
  cpu: 'CPU limits',
  pids: 'Process limits',
  quota: 'Storage quotas',
} satisfies Record<Controller | 'quota', string>;

export type Limit = keyof typeof LIMIT_NAMES;

type Unenforced = Partial<Record<Limit, Problem>>;

function reportPath(settings: AgentSettings): string {
  return join(layoutOf(settings).state, 'unenforced.json');
}

export async function reportUnenforced(
  { settings, log }: Machine,
  lacking: Unenforced,
): Promise<void> {
  for (const [limit, name] of Object.entries(LIMIT_NAMES)) {
    const why = lacking[limit as Limit];
    if (why) log.info(`${name} are not enforced. ${remedyText(why)}`);
  }
  // A full disk must not keep the sites from starting.
  await writeWhole(reportPath(settings), JSON.stringify(lacking), PRIVATE_FILE).catch(
    () => undefined,
  );
}

export function withdrawReport({ settings }: Machine): Promise<void> {
  return rm(reportPath(settings), { force: true });
}

/** What a stack that runs has found. */
export async function reportedUnenforced(settings: AgentSettings): Promise<Unenforced | undefined> {
  return parseJson((await readIfExists(reportPath(settings))) ?? '') ?? undefined;
}

/** What a stack would find that this process started. */
export async function foreseenUnenforced(settings: AgentSettings): Promise<Unenforced> {
  const quotas = await findQuotas(settings);
  return { ...(await survey()).lacking, quota: 'problem' in quotas ? quotas : undefined };
}
