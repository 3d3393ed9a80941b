import { join } from 'node:path';
import type { AgentSettings } from '../agent/settings.ts';
import type { ServerSettings } from '../server/settings.ts';
import { agentSocketOf, runFolderOf } from './folders.ts';
import type { Settings } from './settings.ts';

export function serverFolderOf({ data }: Settings): string {
  return join(data, 'server');
}

export function databaseOf(settings: Settings): string {
  return settings.databaseUrl ?? join(serverFolderOf(settings), 'panel.db');
}

export function agentSettingsOf(settings: Settings): AgentSettings {
  const { data } = settings;
  return {
    ...settings,
    dataFolder: data,
    runFolder: runFolderOf(data),
    socketPath: agentSocketOf(data),
  };
}

export function serverSettingsOf(settings: Settings, secretKey: string): ServerSettings {
  return {
    ...settings,
    secretKey,
    database: databaseOf(settings),
    agentSocket: agentSocketOf(settings.data),
  };
}
