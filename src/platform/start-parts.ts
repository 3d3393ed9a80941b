import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Agent } from '../agent/agent.ts';
import { remedyText } from '../agent/checks/check.ts';
import { dataFolderCheck } from '../agent/checks/data-folder.ts';
import { isMisread } from '../core/rules/text.ts';
import { identities } from '../host/identities.ts';
import { ensureFolder, readIfExists, readOrCreateSecret } from '../system/files.ts';
import { createLog } from '../system/log.ts';
import { prepareFolders } from './folders.ts';
import type { Lifetime } from './lifetime.ts';
import { lockPart, type Part } from './lock.ts';
import {
  agentSettingsOf,
  databaseOf,
  movedMarkPath,
  secretKeyPath,
  serverFolderOf,
  serverSettingsOf,
} from './parts.ts';
import { superviseServer } from './server-child.ts';
import type { ServerStarted } from './server-messages.ts';
import type { Settings } from './settings.ts';

/** Makes the data folder ours alone for these parts. */
export async function claimDataFolder(
  lifetime: Lifetime,
  settings: Settings,
  parts: readonly Part[],
): Promise<void> {
  const reachable = await dataFolderCheck.run(agentSettingsOf(settings));
  if (typeof reachable !== 'string') throw new Error(remedyText(reachable));
  process.umask(0o022);
  await prepareFolders(settings.data);
  for (const part of parts) lifetime.onEnd(await lockPart(settings.data, part));
}

export async function startAgent(
  lifetime: Lifetime,
  settings: Settings,
  daemons: 'stop' | 'leave',
): Promise<Agent> {
  // One busy minute would grow V8's young generation to 32 MB, which it keeps. Its size can be set only at Node's start.
  setFlagsFromString('--semi-space-growth-factor=1');
  const agent = new Agent(agentSettingsOf(settings), createLog('agent', settings.logLevel));
  lifetime.onEnd(() => agent.stop(daemons));
  await agent.start();
  return agent;
}

/** One that the operator names is never made up, since it is meant to be another replica's. */
async function secretKeyOf(settings: Settings): Promise<string> {
  const path = secretKeyPath(settings);
  if (
    !existsSync(path) &&
    (existsSync(databaseOf(settings)) || existsSync(movedMarkPath(settings)))
  )
    throw new Error(
      `${path} is missing, and the database's secrets cannot be read without it. Put it back.`,
    );
  if (!settings.secretKeyFile) return readOrCreateSecret(path);
  const key = (await readIfExists(path))?.trim() ?? '';
  if (isMisread(key))
    throw new Error(`The secretKeyFile ${path} is not UTF-8 text. Save it as UTF-8.`);
  if (key.length >= 32) return key;
  throw new Error(
    `The secretKeyFile ${path} is missing or has fewer than 32 characters. Copy an installation's secret.key there, or make a new one's with \`openssl rand -hex 32\`.`,
  );
}

export async function startServerPart(
  lifetime: Lifetime,
  settings: Settings,
  distFolder: string,
): Promise<ServerStarted> {
  const uid = identities(settings.uidBase).server;
  const secretKey = await secretKeyOf(settings);
  await ensureFolder(serverFolderOf(settings), { mode: 0o700, uid, gid: uid });
  const serves = serverSettingsOf(settings, secretKey);
  if (settings.panelDomain)
    await ensureFolder(dirname(serves.panelSocket), {
      mode: 0o710,
      gid: identities(settings.uidBase).edge,
    });
  return superviseServer(lifetime, distFolder, { serves, uid }, createLog('serve'));
}
