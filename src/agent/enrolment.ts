import { join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../core/client/transport.ts';
import { ensureFolder, PRIVATE_FILE, readIfExists, writeWhole } from '../system/files.ts';
import { layoutOf } from './layout.ts';
import type { AgentSettings } from './settings.ts';

const enrolment = z.object({
  serverId: z.int(),
  key: z.string(),
  certificate: z.string(),
  authority: z.string(),
  /** Where the panel was told to find us. */
  address: z.string(),
  port: z.int(),
  /** So that the command that joined can be run again. */
  tokenHash: z.string(),
});

export type KeptEnrolment = z.output<typeof enrolment>;

function pathOf(settings: AgentSettings): string {
  return join(layoutOf(settings).state, 'enrolment.json');
}

/** What this machine got by joining a panel, if it has. */
export async function readEnrolment(settings: AgentSettings): Promise<KeptEnrolment | undefined> {
  const text = await readIfExists(pathOf(settings));
  if (text === undefined) return undefined;
  const kept = enrolment.safeParse(parseJson(text)).data;
  if (kept) return kept;
  throw new Error(`${pathOf(settings)} is damaged. Delete it, and join again with a new token.`);
}

export async function keepEnrolment(settings: AgentSettings, kept: KeptEnrolment): Promise<void> {
  await ensureFolder(layoutOf(settings).state, { mode: 0o700 });
  await writeWhole(pathOf(settings), JSON.stringify(kept), PRIVATE_FILE);
}
