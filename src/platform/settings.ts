import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { isObject, type JsonObject } from '../core/client/envelope.ts';
import { decodeText, isMisread, kebabCase, messageOf } from '../core/rules/text.ts';
import { errorCode } from '../system/files.ts';
import { UsageError } from '../terminal/errors.ts';
import type { Environment } from '../terminal/io.ts';
import { textOf, type Given } from '../terminal/joined.ts';
import { dataFolderOf } from './folders.ts';
import { settingsSchema, type SettingValues } from './settings-schema.ts';

const NAMES = Object.keys(settingsSchema.shape);
const LISTS = ['phpRuntimes', 'plans', 'locations', 'addonPrices', 'taxRates'];

const SET_TOGETHER = [
  ['stripeSecretKey', 'stripeWebhookSecret'],
  ['backupS3AccessKey', 'backupS3SecretKey'],
  ['sectigoEabKid', 'sectigoEabKey'],
  ['namecheapEabKid', 'namecheapEabKey'],
  ['twilioSid', 'twilioToken', 'twilioFrom'],
  ['chatwootUrl', 'chatwootWebsiteToken', 'chatwootIdentityToken'],
  ['cloudflareToken', 'cloudflareZone', 'cloudflareOrigin'],
] as const;

export interface Settings extends SettingValues {
  readonly data: string;
  readonly location: string;
  readonly backupRepository: string;
  /** The names that the operator has set, in any of the three ways. */
  readonly chosen: readonly string[];
}

export function variableFor(name: string): string {
  return `PANEL_${kebabCase(name).replaceAll('-', '_').toUpperCase()}`;
}

/** Every plain value is read as text, so that a password of digits or the country "no" stays one. */
function yamlValue(text: string, origin: string): unknown {
  try {
    const document = parseDocument(text, { schema: 'failsafe' });
    const tag = document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
    // YAML would take the word for a tag, and leave it out of the value.
    if (tag)
      throw new Error(
        `a value on line ${tag.linePos?.[0].line} starts with "!". Put it in quotes.`,
      );
    if (document.errors[0]) throw document.errors[0];
    return document.toJS();
  } catch (error) {
    // Only the first line: the rest quotes the file, which may hold a password.
    throw new UsageError(`${origin} is not valid YAML: ${messageOf(error).split('\n')[0]}`);
  }
}

export function readSettingsFile(path: string, required: boolean): string {
  try {
    // The YAML parser ends no line at a lone CR, so a first comment would hide the whole file.
    return decodeText(readFileSync(path)).replace(/\r(?!\n)/g, '\n');
  } catch (error) {
    if (!required && errorCode(error) === 'ENOENT') return '';
    throw new UsageError(`The settings file ${path} cannot be read (${errorCode(error)}).`);
  }
}

/** In a file, letter case, hyphens and underscores do not matter. */
export function settingNamed(written: string): string | undefined {
  const plain = (name: string): string => name.replace(/[-_]/g, '').toLowerCase();
  return NAMES.find((known) => plain(known) === plain(written));
}

export function fromFile(path: string, required: boolean): JsonObject {
  const values = yamlValue(readSettingsFile(path, required), path) || {};
  if (!isObject(values)) throw new UsageError(`${path} must hold lines of the form "name: value".`);
  const entries = Object.entries(values).filter(([, value]) => value !== '');
  return Object.fromEntries(
    entries.map(([written, value]) => {
      const name = settingNamed(written);
      if (isMisread(written) || isMisread(JSON.stringify(value)))
        throw new UsageError(
          `${name ?? 'A name'} in ${path} is not UTF-8 text. Save the file as UTF-8.`,
        );
      if (name) return [name, value];
      throw new UsageError(
        `${path} has an unknown setting "${written}". Known: ${NAMES.join(', ')}.`,
      );
    }),
  );
}

function fromEnvironment(env: Environment): JsonObject {
  return Object.fromEntries(
    NAMES.flatMap((name) => {
      const value = env[variableFor(name)];
      if (!value) return [];
      return [[name, LISTS.includes(name) ? yamlValue(value, variableFor(name)) : value]];
    }),
  );
}

function check(values: JsonObject): SettingValues {
  const result = settingsSchema.safeParse(values);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) => {
    return `The setting ${path.join('.')} (${variableFor(String(path[0]))}) is not valid. ${message}`;
  });
  throw new UsageError(faults.join('\n'));
}

function backupPlace(
  { backupRepository: named, backupSshKeyFile, backupS3AccessKey }: SettingValues,
  data: string,
): string {
  const place = named?.replace(/(?<=[^:])\/+$/, '') ?? `${data}-backups`;
  if (place.startsWith('sftp:') && !backupSshKeyFile)
    throw new UsageError('An SFTP repository needs the setting backupSshKeyFile.');
  if (place.startsWith('s3:') && !backupS3AccessKey)
    throw new UsageError(
      'An S3 repository needs the settings backupS3AccessKey and backupS3SecretKey.',
    );
  if (/^(sftp|s3):/.test(place)) return place;
  const folder = dataFolderOf(place, {}, false);
  if (`${folder}/`.startsWith(`${data}/`))
    throw new UsageError(
      'The setting backupRepository names a folder within the data folder, and would be lost with it.',
    );
  return folder;
}

/** As the operator wrote them. A flag wins over a variable, and a variable over the file. */
export function chosenValues(given: Given, env: Environment): JsonObject {
  const flags = Object.entries(given).filter(
    ([name, value]) => NAMES.includes(name) && value !== undefined,
  );
  const direct: JsonObject = { ...fromEnvironment(env), ...Object.fromEntries(flags) };
  const data = dataFolderOf(direct.data, env, given.demo === true);
  const named = textOf(given, 'config') ?? env.PANEL_CONFIG;
  return { ...fromFile(named || join(data, 'settings.yaml'), Boolean(named)), ...direct };
}

export function loadSettings(given: Given, env: Environment): Settings {
  return settingsFrom(chosenValues(given, env), env, given.demo === true);
}

export function settingsFrom(chosen: JsonObject, env: Environment, demo = false): Settings {
  const values = check(chosen);
  const data = dataFolderOf(values.data, env, demo);

  const location = values.location ?? values.locations[0]?.id ?? '';
  if (!values.locations.some(({ id }) => id === location)) {
    throw new UsageError(`The location "${location}" is not among the setting "locations".`);
  }
  for (const names of SET_TOGETHER) {
    if (new Set(names.map((name) => !values[name])).size === 1) continue;
    throw new UsageError(`The settings ${names.join(' and ')} must be set together.`);
  }
  const { wordpressSource: source } = values;
  return {
    ...values,
    location,
    data,
    backupRepository: backupPlace(values, data),
    wordpressSource: /^(latest$|debian$|https?:\/\/)/.test(source) ? source : resolve(source),
    chosen: Object.keys(chosen),
  };
}
