import { movingApi } from '../../src/core/api/moving.ts';
import type { Site } from '../../src/core/api/sites.ts';
import type { Binding } from '../keys/keyboard.ts';
import type { Shell } from '../shell.ts';
import { saveHere } from './download.ts';

export function exportKey(shell: Shell, { id: siteId, title }: Site): Binding {
  const run = (): void => {
    shell.say({ text: `Exporting ${title}…`, tone: 'busy' });
    const archive = shell.client.call(movingApi.export, { siteId });
    saveHere(shell, archive, (file) => `panel sites export ${siteId} --output ${file}`);
  };
  return { keys: ['x'], label: 'export', run };
}
