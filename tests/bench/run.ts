// `npm run bench`: measures against the targets in docs/performance.md, and exits 1 on a miss.
import { availableParallelism, cpus } from 'node:os';
import { build } from '../../scripts/checkout.js';
import { startUp } from './start-up.ts';

build();
console.log(`${availableParallelism()} x ${cpus()[0].model}, Node ${process.version}`);
const results = await startUp();
console.table(results);
process.exitCode = results.every(({ met }) => met) ? 0 : 1;
