import type { Check } from '../../agent/checks/check.ts';
import { layoutOf } from '../../agent/layout.ts';
import { Tracked } from '../../agent/processes/tracked.ts';
import { lockHolder } from '../lock.ts';
import { agentSettingsOf } from '../parts.ts';
import type { Settings } from '../settings.ts';

const DAEMONS = ['haproxy', 'varnish', 'nginx', 'mariadb', 'sshd'];

export const daemonsCheck: Check<Settings> = {
  name: 'Daemons',
  async run(settings) {
    if (!(await lockHolder(settings.data, 'agent'))) return 'not checked: no agent is running';
    const layout = layoutOf(agentSettingsOf(settings));
    const found = await Promise.all(DAEMONS.map((name) => Tracked.find(layout, name)));
    const down = DAEMONS.filter((_name, index) => !found[index]?.alive);
    if (down.length === 0) return `${DAEMONS.join(', ')} are running`;
    return {
      problem: `Not running: ${down.join(', ')}.`,
      fix: `Mend any failure above, or read their logs in ${layout.logs}. The agent keeps trying.`,
    };
  },
};
