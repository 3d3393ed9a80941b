import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Check } from '../../agent/checks/check.ts';
import { usesFirewall } from '../../agent/firewall/firewall.ts';
import { layoutOf, type Layout } from '../../agent/layout.ts';
import { Tracked } from '../../agent/processes/tracked.ts';
import { DAEMONS } from '../../core/api/servers.ts';
import { parseJson } from '../../core/client/transport.ts';
import { siteSpec } from '../../host/specs.ts';
import { readIfExists } from '../../system/files.ts';
import { lockHolder } from '../lock.ts';
import { agentSettingsOf } from '../parts.ts';
import type { Settings } from '../settings.ts';

async function neededDaemons(layout: Layout): Promise<string[]> {
  const files = (await readdir(layout.siteSpecs)).filter((name) => name.endsWith('.json'));
  for (const name of files) {
    const text = await readIfExists(join(layout.siteSpecs, name));
    const spec = siteSpec.safeParse(parseJson(text ?? '')).data;
    if (spec && usesFirewall(spec)) return [...DAEMONS];
  }
  return DAEMONS.filter((name) => name !== 'firewall');
}

export const daemonsCheck: Check<Settings> = {
  name: 'Daemons',
  async run(settings) {
    if (!(await lockHolder(settings.data, 'agent'))) return 'not checked: no agent is running';
    const layout = layoutOf(agentSettingsOf(settings));
    const needed = await neededDaemons(layout);
    const found = await Promise.all(needed.map((name) => Tracked.find(layout, name)));
    const down = needed.filter((_name, index) => !found[index]?.alive);
    if (down.length === 0) return `${needed.join(', ')} are running`;
    return {
      problem: `Not running: ${down.join(', ')}.`,
      fix: `Mend any failure above, or read their logs in ${layout.logs}. The agent keeps trying.`,
    };
  },
};
