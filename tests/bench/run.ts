// `npm run bench`: measures against the targets in docs/performance.md, and exits 1 on a miss.
import { availableParallelism, cpus } from 'node:os';
import { build } from '../../scripts/checkout.js';
import { feedMemory } from './feed.ts';
import { largeCloud } from './large-cloud.ts';
import { memory } from './memory.ts';
import { startUp } from './start-up.ts';

build();
console.log(`${availableParallelism()} x ${cpus()[0].model}, Node ${process.version}`);
for (const benchmark of [startUp, largeCloud, memory, feedMemory]) {
  const results = await benchmark();
  console.table(results);
  if (!results.every(({ met }) => met)) process.exitCode = 1;
}
