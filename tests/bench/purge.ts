import assert from 'node:assert/strict';
import { Agent } from 'node:http';
import { api } from '../../src/core/api/registry.ts';
import { visit } from '../support/visit.ts';
import { atMost, median, timeOf, withPlatform } from './timing.ts';

const [FEW, MANY] = [100, 10_000];
const ROUNDS = 101;
const PAGE = `<?php header("Cache-Tag: post-$_GET[page],blog"); echo str_repeat("page $_GET[page] ", 500);`;

export function tagPurge() {
  return withPlatform({}, async (platform) => {
    const { client } = platform.admin;
    const { id: siteId, internalUrl } = await platform.createSite({ files: { 'index.php': PAGE } });
    await client.call(api.sites.update, { siteId, cacheMode: 'all' });
    const agent = new Agent({ keepAlive: true });
    const ask = (page) => visit(`${internalUrl}/?page=${page}`, { agent });

    /** Each round purges one page by its tag, and caches it again. */
    async function timeAmong(pages) {
      for (let page = 0; page < pages; page++) await ask(page);
      assert.equal((await ask(0)).cache, 'HIT');
      const times = [];
      for (let round = 0; round < ROUNDS; round++) {
        const page = (round * 97) % pages;
        times.push(
          await timeOf(() => client.call(api.cache.purge, { siteId, tags: [`post-${page}`] })),
        );
        assert.equal((await ask(page)).cache, 'MISS');
      }
      assert((await platform.cachedObjects()) >= pages);
      return median(times);
    }

    // The first pass only warms the server up, which would flatter the second.
    await timeAmong(FEW);
    const [few, many] = [await timeAmong(FEW), await timeAmong(MANY)];
    agent.destroy();
    return [atMost('ms for a tag purge among 10,000 pages, to among 100', many, few, 1.5)];
  });
}
