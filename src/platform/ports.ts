import { layoutOf } from '../agent/layout.ts';
import { Tracked } from '../agent/processes/tracked.ts';
import { checkPort } from '../system/sockets.ts';
import { UsageError } from '../terminal/errors.ts';
import { agentSettingsOf, panelHostOf } from './parts.ts';
import type { Settings } from './settings.ts';

export const PORT_FLAGS = {
  port: '--port',
  httpPort: '--http-port',
  httpsPort: '--https-port',
  sshPort: '--ssh-port',
};
export type PortName = keyof typeof PORT_FLAGS;
export const EDGE_PORTS: readonly PortName[] = ['httpPort', 'httpsPort', 'sshPort'];

/** An edge that an earlier agent left serving holds its ports, and will be adopted or replaced. */
async function edgeIsRunning(settings: Settings): Promise<boolean> {
  return (await Tracked.find(layoutOf(agentSettingsOf(settings)), 'haproxy'))?.alive ?? false;
}

/**
 * Checks the named ports before anything is started, and turns 0 into a free one. A port in
 * `movable` is given up for a free one if it is taken.
 */
export async function settlePorts(
  settings: Settings,
  names: readonly PortName[],
  movable: readonly PortName[] = [],
): Promise<Settings> {
  const edgeRuns = await edgeIsRunning(settings);
  const settled = new Map<PortName, number>();
  const isOurs = (port: number): boolean => [...settled.values()].includes(port);
  const freePort = async (name: PortName): Promise<number> => {
    const port = await checkPort(settings.host, 0, PORT_FLAGS[name]);
    return isOurs(port) ? freePort(name) : port;
  };
  const settle = async (name: PortName, port: number): Promise<number> => {
    if (port === 0) return freePort(name);
    if (isOurs(port))
      throw new UsageError(`Port ${port} is given twice. Choose another with ${PORT_FLAGS[name]}.`);
    return edgeRuns && EDGE_PORTS.includes(name)
      ? port
      : checkPort(name === 'port' ? panelHostOf(settings) : settings.host, port, PORT_FLAGS[name]);
  };
  for (const name of names) {
    const port = settle(name, settings[name]);
    settled.set(name, await (movable.includes(name) ? port.catch(() => freePort(name)) : port));
  }
  return { ...settings, ...Object.fromEntries(settled) };
}
