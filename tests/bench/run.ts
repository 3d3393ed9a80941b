// `npm run bench [-- NAME...]`: measures against the targets in docs/performance.md, and exits 1 on a miss.
import { availableParallelism, cpus } from 'node:os';
import { build } from '../../scripts/checkout.js';
import { cachedPage } from './cached-page.ts';
import { feedMemory } from './feed.ts';
import { largeCloud } from './large-cloud.ts';
import { manySites } from './many-sites.ts';
import { memory } from './memory.ts';
import { tagPurge } from './purge.ts';
import { siteLists } from './site-lists.ts';
import { startUp } from './start-up.ts';
import { waking } from './waking.ts';
import { webSize } from './web-size.ts';

const BENCHMARKS = {
  'start-up': startUp,
  'web-size': webSize,
  'cached-page': cachedPage,
  waking,
  purge: tagPurge,
  'many-sites': manySites,
  'site-lists': siteLists,
  'large-cloud': largeCloud,
  memory,
  feed: feedMemory,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) {
  console.error(`"${unknown}" is none of the benchmarks: ${Object.keys(BENCHMARKS).join(', ')}.`);
  process.exit(2);
}

build();
console.log(`${availableParallelism()} x ${cpus()[0].model}, Node ${process.version}`);
for (const name of names) {
  const results = await BENCHMARKS[name]();
  console.table(results);
  if (!results.every(({ met }) => met)) process.exitCode = 1;
}
