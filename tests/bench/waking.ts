import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntil } from '../../src/system/waiting.ts';
import { recorded } from '../support/processes.ts';
import { visit } from '../support/visit.ts';
import { atMost, median, medianTime, timeOf, withPlatform } from './timing.ts';

const ROUNDS = 9;
const WARM_REQUESTS = 11;

export function waking() {
  return withPlatform({ PANEL_PHP_IDLE_SECONDS: '2' }, async (platform) => {
    const site = await platform.createSite({ wordpress: true });
    const ask = async () => {
      const { status, cache } = await visit(site.internalUrl);
      assert.deepEqual([status, cache], [200, 'BYPASS']);
    };
    const isAsleep = () => !Object.keys(recorded(platform.data)).some((name) => /^php-/.test(name));
    await ask();
    const [first, warm] = [[], []];
    while (first.length < ROUNDS) {
      assert(await waitUntil(isAsleep, 120_000), 'PHP did not fall asleep.');
      await sleep(500);
      first.push(await timeOf(ask));
      warm.push(await medianTime(WARM_REQUESTS, ask));
    }
    return [atMost('ms for a sleeping WordPress, to a warm one', median(first), median(warm), 4)];
  });
}
