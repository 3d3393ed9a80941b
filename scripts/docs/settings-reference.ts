import { stringify } from 'yaml';
import { settingsSchema } from '../../src/platform/settings-schema.ts';
import { variableFor } from '../../src/platform/settings.ts';
import { blocks, code, table } from './markdown.ts';

const INTRO = `Each setting is a key in \`settings.yaml\` in the data folder (or the file that \`--config\` or
\`PANEL_CONFIG\` names) and also a variable. A flag wins over a variable, and a variable over the file. Settings are read
at start. The data folder is \`/var/lib/bolt-panel\` for root and \`~/.local/share/bolt-panel\` for others; the demo's
ends in \`-demo\`.`;

const LISTS_INTRO = `As variables, these take the same YAML. In a plan, \`storage\` and \`phpMemoryLimit\` are in MB,
\`dynamicRequests\` is in millions a month, and -1 is no limit.`;

export function settingsReference(): string {
  const { plans, locations, phpRuntimes, addonPrices, taxRates, ...plain } = settingsSchema.parse(
    {},
  );
  const defaults: Record<string, string | string[] | number | boolean | undefined> = plain;
  const rows = Object.entries(settingsSchema.shape).map(([name, { description = '' }]) => {
    const value = defaults[name];
    return [
      code(name),
      code(variableFor(name)),
      value === undefined || String(value) === '' ? '' : code(String(value)),
      description,
    ];
  });
  return blocks(
    '# Settings',
    INTRO,
    table(['Key', 'Variable', 'Default', 'Meaning'], rows),
    '## The lists, with their defaults',
    LISTS_INTRO,
    `\`\`\`yaml\n${stringify({ plans, addonPrices, taxRates, locations, phpRuntimes })}\`\`\``,
  );
}
