import { Agent } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { visit } from './visit.ts';

/**
 * Visitors who ask each address again and again, half of them over connections that they keep.
 * `finish` lets each address answer some more times, and gives every answer that was not a 200.
 */
export function steadyTraffic(addresses) {
  const failures = [];
  let remaining = Infinity;
  const visitor = async (address, agent) => {
    for (let since = 0; since < remaining; since += remaining === Infinity ? 0 : 1) {
      const { status, message } = await visit(address, {
        agent,
        method: 'POST',
        body: 'a=1',
      }).catch((error) => error);
      if (status !== 200) failures.push(`${address}: ${status ?? message}`);
      await sleep(25);
    }
    if (agent) agent.destroy();
  };
  const visitors = addresses.flatMap((address) => [
    visitor(address, false),
    visitor(address, new Agent({ keepAlive: true })),
  ]);
  return {
    async finish() {
      remaining = 5;
      await Promise.all(visitors);
      return failures;
    },
  };
}
