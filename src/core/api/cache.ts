import * as z from 'zod';
import { cacheTags, DEV_MODE_HOURS, purgeAddresses, purgeHosts } from '../rules/cache.ts';
import { flag, id, oneOf } from './inputs.ts';
import { operation } from './operation.ts';
import { one, plain } from './output.ts';
import { siteResource } from './sites.ts';

export const cacheApi = {
  purge: operation({
    id: 'cache.purge',
    summary: "Purge a site's cache: everything, or any mix of tags, URLs, prefixes and hosts",
    method: 'POST',
    path: 'environments/{siteId}/purge_cache',
    access: { for: 'site', needs: 'site.purge' },
    input: z.object({
      siteId: id,
      all: flag.optional().describe('Purge everything'),
      tags: cacheTags.optional(),
      files: purgeAddresses.optional().describe('URLs, or paths under all of its names'),
      prefixes: purgeAddresses.optional().describe('The same, for all that starts with them'),
      hosts: purgeHosts.optional(),
      type: oneOf(['acd', 'serveboltcdn']).optional().describe('Alone, the same as `all`'),
    }),
    output: plain(
      z.object({
        purged: z.int().describe('How many cached objects went, not counting those of prefixes'),
      }),
    ),
    danger: 'change',
    topics: [],
    // A site that could not purge would serve stale pages.
    whileUnpaid: true,
    query: ['all'],
    flatBody: true,
  }),
  devMode: operation({
    id: 'cache.devMode',
    summary: `Turn a site's caching off for ${DEV_MODE_HOURS} hours, or on again`,
    method: 'POST',
    path: 'environments/{siteId}/dev-mode',
    access: { for: 'site', needs: 'site.update' },
    input: z.object({
      siteId: id,
      enabled: flag.optional().describe('The opposite of now, if absent'),
    }),
    output: one(siteResource),
    danger: 'change',
    topics: ['sites'],
  }),
};
