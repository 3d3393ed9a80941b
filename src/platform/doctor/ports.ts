import type { Check } from '../../agent/checks/check.ts';
import { messageOf } from '../../core/rules/text.ts';
import { lockHolder } from '../lock.ts';
import { EDGE_PORTS, settlePorts, type PortName } from '../ports.ts';
import type { Settings } from '../settings.ts';

export const portsCheck: Check<Settings> = {
  name: 'Ports',
  async run(settings) {
    const server = await lockHolder(settings.data, 'server');
    if (server) return `in use by this installation (process ${server.pid})`;
    const names: PortName[] = ['port', ...EDGE_PORTS];
    try {
      await settlePorts(settings, names);
      return `${names.map((name) => settings[name]).join(', ')} can be used`;
    } catch (error) {
      const [problem = '', ...fix] = messageOf(error).split(/(?<=\.) /);
      return { problem, fix: fix.join(' ') };
    }
  },
};
