import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Document, isMap, parseDocument } from 'yaml';
import { objectOf } from '../../core/client/envelope.ts';
import { PRIVATE_FILE, writeWhole } from '../../system/files.ts';
import { prepareFolders } from '../folders.ts';
import { fromFile, readSettingsFile, settingNamed } from '../settings.ts';
import type { Installation, Step } from './installation.ts';

/** They belong to one run, or to the unit. */
const NOT_WRITTEN = ['data', 'adminPassword', 'daemonCgroup'];
/** Any other value may be a secret, so the plan only names it. */
const SHOWN = /Port$|Domain$|^(port|host|adminEmail|publicUrl|publicIp|agentAddress)$/;

/** Services see neither our flags nor our variables, so those go into the file. */
function changedValues({ values, settingsFile }: Installation): [string, unknown][] {
  const written = fromFile(settingsFile, false);
  return Object.entries(values)
    .filter(
      ([name, value]) => !NOT_WRITTEN.includes(name) && !isDeepStrictEqual(written[name], value),
    )
    .map(([name, value]) => [name, name.endsWith('File') ? resolve(String(value)) : value]);
}

/** The operator's other lines and comments stay, and so does each name's spelling. */
export function settingsText(installation: Installation): string {
  const text = readSettingsFile(installation.settingsFile, false);
  const changed = changedValues(installation);
  if (changed.length === 0) return text;
  const document: Document = parseDocument(text, { schema: 'failsafe' });
  if (!isMap(document.contents)) document.contents = document.createNode({});
  const spellings = Object.keys(objectOf(document.toJS()));
  for (const [name, value] of changed)
    document.set(spellings.find((written) => settingNamed(written) === name) ?? name, value);
  return document.toString({ lineWidth: 0 });
}

export function settingsStep(installation: Installation): Step {
  const { settingsFile, settings } = installation;
  const changed = changedValues(installation).map(([name, value]) =>
    SHOWN.test(name) ? `${name} ${String(value)}` : name,
  );
  if (changed.length === 0) return { name: 'Settings', detail: settingsFile };
  return {
    name: 'Settings',
    detail: `set in ${settingsFile}: ${changed.join(', ')}`,
    async apply() {
      await prepareFolders(settings.data);
      // Through a link, if it is one.
      const path = await realpath(settingsFile).catch(() => settingsFile);
      await writeWhole(path, settingsText(installation), PRIVATE_FILE);
    },
  };
}
