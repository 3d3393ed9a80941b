import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { AgentSettings } from '../agent/settings.ts';
import { panelSocket } from '../host/panel-socket.ts';
import type { CloudflareSettings, IssuerSettings, ServerSettings } from '../server/settings.ts';
import { agentSocketOf, runFolderOf } from './folders.ts';
import { readSettingsFile, type Settings } from './settings.ts';
import { feedSourceOf } from './vulnerability-settings.ts';

export function serverFolderOf({ data }: Settings): string {
  return join(data, 'server');
}

export function upgradesFolderOf(settings: Settings): string {
  return join(serverFolderOf(settings), 'upgrades');
}

/** Behind the edge, the panel's own port is for this machine alone. */
export function panelHostOf({ panelDomain, host }: Settings): string {
  return panelDomain ? '127.0.0.1' : host;
}

export function publicUrlOf({ publicUrl, panelDomain, httpsPort }: Settings): string | undefined {
  return publicUrl ?? (panelDomain && new URL(`https://${panelDomain}:${httpsPort}`).origin);
}

export function secretKeyPath({ data, secretKeyFile }: Settings): string {
  return secretKeyFile ? resolve(secretKeyFile) : join(data, 'secret.key');
}

export function sqlitePath(settings: Settings): string {
  return join(serverFolderOf(settings), 'panel.db');
}

export function movedMarkPath(settings: Settings): string {
  return join(serverFolderOf(settings), 'moved-to-postgresql');
}

/** The wrong one of the two would give this machine's sites old records, or give their ids to new sites. */
export function databaseOf(settings: Settings): string {
  const [file, mark] = [sqlitePath(settings), movedMarkPath(settings)];
  if (!settings.databaseUrl && existsSync(mark))
    throw new Error(
      `The records have moved to PostgreSQL, and ${file} is out of date. Give the setting databaseUrl.`,
    );
  if (settings.databaseUrl && existsSync(file) && !existsSync(mark))
    throw new Error(
      `The setting databaseUrl is given, but the records are in ${file}. Move them with \`panel platform migrate-db\`.`,
    );
  return settings.databaseUrl ?? file;
}

export function agentSettingsOf(settings: Settings): Settings & AgentSettings {
  const { data } = settings;
  return {
    ...settings,
    dataFolder: data,
    runFolder: runFolderOf(data),
    socketPath: agentSocketOf(data),
  };
}

function issuersOf(settings: Settings): ServerSettings['issuers'] {
  const issuer = (
    directory?: string,
    kid?: string,
    hmacKey?: string,
  ): IssuerSettings | undefined =>
    directory ? { directory, binding: kid && hmacKey ? { kid, hmacKey } : undefined } : undefined;
  const { sectigoDirectory, sectigoEabKid, sectigoEabKey } = settings;
  return {
    LETS_ENCRYPT: issuer(settings.acmeDirectory),
    SECTIGO: issuer(sectigoEabKid && sectigoDirectory, sectigoEabKid, sectigoEabKey),
    NAMECHEAP: issuer(
      settings.namecheapDirectory,
      settings.namecheapEabKid,
      settings.namecheapEabKey,
    ),
  };
}

function cloudflareOf(settings: Settings): CloudflareSettings | undefined {
  const { cloudflareToken: token, cloudflareZone: zone, cloudflareOrigin: origin } = settings;
  if (!token || !zone || !origin) return undefined;
  const { cloudflareApi: api, cloudflareTarget: target = origin } = settings;
  return { api, token, zone, origin, target, purgesPerMinute: settings.cloudflarePurgesPerMinute };
}

function stripeOf(settings: Settings): ServerSettings['stripe'] {
  const { stripeSecretKey: secretKey, stripeWebhookSecret: webhookSecret } = settings;
  if (!secretKey || !webhookSecret) return undefined;
  return { secretKey, webhookSecret, api: settings.stripeApi, seconds: settings.stripeSeconds };
}

export function serverSettingsOf(settings: Settings, secretKey: string): ServerSettings {
  return {
    ...settings,
    secretKey,
    host: panelHostOf(settings),
    publicUrl: publicUrlOf(settings),
    panelSocket: panelSocket(runFolderOf(settings.data)),
    upgradesFolder: upgradesFolderOf(settings),
    issuers: issuersOf(settings),
    currencies: [...new Set([settings.currency, ...settings.otherCurrencies])],
    sms: settings.twilioSid ? 'twilio' : settings.smsToOutbox ? 'outbox' : 'none',
    cloudflare: cloudflareOf(settings),
    stripe: stripeOf(settings),
    feedSource: feedSourceOf(settings),
    acmeCa: settings.acmeCaFile && readSettingsFile(settings.acmeCaFile, true),
    database: databaseOf(settings),
    agentSocket: agentSocketOf(settings.data),
  };
}
