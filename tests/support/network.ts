// Chromium drops its requests whenever this machine gains or loses an address. So the bridge is
// made before any test starts, and no link that comes later gets an address on this side.
import { execFileSync } from 'node:child_process';

const HOSTS_TO_A_WORKER = 8;

function ip(words) {
  execFileSync('ip', words.split(' '), { stdio: 'pipe' });
}

/** The kernel gives a name to one taker, so runs side by side get different numbers. */
function addBridge(number = 1) {
  try {
    ip(`link add bpt${number} type bridge`);
    return { name: `bpt${number}`, prefix: `198.18.${number}` };
  } catch (error) {
    if (!/File exists/.test(error.message) || number === 250) throw error;
    return addBridge(number + 1);
  }
}

/** A bridge on this machine, in the range that is set aside for such tests. */
export default function setup(project) {
  const bridge = addBridge();
  ip(`link set ${bridge.name} addrgenmode none`);
  // With a hardware address of its own, or it would take one of a link that may go down.
  ip(`link set ${bridge.name} address 02:00:00:00:00:01 up`);
  ip(`addr add ${bridge.prefix}.1/24 dev ${bridge.name}`);
  project.provide('bridge', bridge);
  return () => ip(`link del ${bridge.name}`);
}

/** Hosts on that bridge, each in a network namespace. They have no route to anything else. */
export class Network {
  hosts = [];

  constructor(bridge) {
    this.bridge = bridge;
    this.ip = `${bridge.prefix}.1`;
  }

  addHost() {
    const { name: bridge, prefix } = this.bridge;
    const number = Number(process.env.VITEST_POOL_ID) * HOSTS_TO_A_WORKER + this.hosts.length;
    const name = `${bridge}h${number}`;
    const host = { ip: `${prefix}.${number}`, name };
    // The same for each holder of this address, since this machine remembers the last one's.
    const hardware = `02:00:00:00:00:${number.toString(16).padStart(2, '0')}`;
    ip(`netns add ${name}`);
    this.hosts.push(host);
    ip(`link add ${name} type veth peer name eth0 address ${hardware} netns ${name}`);
    ip(`link set ${name} addrgenmode none`);
    ip(`link set ${name} master ${bridge} up`);
    ip(`-n ${name} addr add ${host.ip}/24 dev eth0`);
    for (const link of ['eth0', 'lo']) ip(`-n ${name} link set ${link} up`);
    return {
      ...host,
      // Not `ip netns exec`, whose own /sys would hide the cgroups.
      within: ['nsenter', `--net=/run/netns/${name}`],
      cutOff: () => ip(`link set ${name} nomaster`),
      reconnect: () => ip(`link set ${name} master ${bridge}`),
    };
  }

  remove() {
    for (const { name } of this.hosts) {
      ip(`link del ${name}`);
      ip(`netns del ${name}`);
    }
  }
}
