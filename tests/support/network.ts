import { execFileSync } from 'node:child_process';

function ip(words) {
  execFileSync('ip', words.split(' '), { stdio: 'pipe' });
}

/**
 * A bridge on this machine with hosts in network namespaces, in the range that is set aside for
 * such tests. They have no route to anything else.
 */
export class Network {
  hosts = [];

  constructor() {
    // The kernel gives a name to one taker, so runs side by side get different numbers.
    for (let number = 1; !this.bridge; number++) {
      try {
        ip(`link add bpt${number} type bridge`);
        Object.assign(this, { bridge: `bpt${number}`, prefix: `198.18.${number}` });
      } catch (error) {
        if (!/File exists/.test(error.message) || number === 250) throw error;
      }
    }
    this.ip = `${this.prefix}.1`;
    // With an address of its own, or it would take one of a link that may go down.
    ip(`link set ${this.bridge} address 02:00:00:00:00:01 up`);
    ip(`addr add ${this.ip}/24 dev ${this.bridge}`);
  }

  addHost() {
    const number = this.hosts.length + 2;
    const name = `${this.bridge}h${number}`;
    const host = { ip: `${this.prefix}.${number}`, name };
    ip(`netns add ${name}`);
    this.hosts.push(host);
    ip(`link add ${name} type veth peer name eth0 netns ${name}`);
    ip(`link set ${name} master ${this.bridge} up`);
    ip(`-n ${name} addr add ${host.ip}/24 dev eth0`);
    for (const link of ['eth0', 'lo']) ip(`-n ${name} link set ${link} up`);
    return {
      ...host,
      // Not `ip netns exec`, whose own /sys would hide the cgroups.
      within: ['nsenter', `--net=/run/netns/${name}`],
      cutOff: () => ip(`link set ${name} nomaster`),
      reconnect: () => ip(`link set ${name} master ${this.bridge}`),
    };
  }

  remove() {
    for (const { name } of this.hosts) {
      ip(`link del ${name}`);
      ip(`netns del ${name}`);
    }
    ip(`link del ${this.bridge}`);
  }
}
