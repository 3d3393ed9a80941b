import { appendFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { api } from '../../src/core/api/registry.ts';
import { PANEL } from '../support/commands.ts';
import { advisory, CREDIT } from '../support/feeds.ts';
import { Platform } from '../support/platform.ts';
import { statusOf } from '../support/processes.ts';

const SIZES = [150, 600];
const TARGET = 1.3;
const LONGEST_WAIT = 250;

/** Records of about 3.5 kB, as in the real feed, where the licences take most of that. */
function writeFeed(path, megabytes) {
  const licence = { ...CREDIT, license: 'The terms of the licence. '.repeat(35) };
  const more = {
    description: 'What the flaw allows. '.repeat(45),
    copyrights: { first: licence, second: licence },
  };
  writeFileSync(path, '{', { mode: 0o644 });
  let count = 0;
  while (statSync(path).size < megabytes * 2 ** 20) {
    const records = Array.from({ length: 100 }, () =>
      advisory(`plugin-${count % 12_000}`, `1.${count++}`, more),
    );
    const members = records.map((record) => `"${record.id}":${JSON.stringify(record)}`);
    appendFileSync(path, (count > 100 ? ',' : '') + members.join());
  }
  appendFileSync(path, '}');
  return count;
}

async function importOf(megabytes) {
  const platform = new Platform({}, { bin: PANEL });
  const path = join(platform.folder, 'feed.json');
  platform.env.PANEL_VULNERABILITY_FEED = path;
  try {
    const records = writeFeed(`${path}.new`, megabytes);
    await platform.serve('--no-agent');
    const pid = platform.apiPid();
    const peak = () => statusOf(pid, 'VmHWM') / 1024;
    // Signing in has hashed a password, which takes more memory than the import.
    writeFileSync(`/proc/${pid}/clear_refs`, '5');
    const [idle, started] = [peak(), performance.now()];
    renameSync(`${path}.new`, path);
    let slowest = 0;
    for (let feed; feed?.records !== records; await sleep(20)) {
      const asked = performance.now();
      feed = await platform.admin.client.call(api.vulnerabilities.feed, {});
      slowest = Math.max(slowest, performance.now() - asked);
      if (feed.problem && !feed.problem.includes('does not exist')) throw new Error(feed.problem);
    }
    return { records, idle, peak: peak(), slowest, seconds: (performance.now() - started) / 1000 };
  } finally {
    await platform.remove();
  }
}

export async function feedMemory() {
  const results = [];
  for (const megabytes of SIZES) results.push({ megabytes, ...(await importOf(megabytes)) });
  return results.map(({ megabytes, records, idle, peak, slowest, seconds }) => ({
    name: `import of a ${megabytes} MB feed`,
    records,
    'MB before': Math.round(idle),
    'peak MB': Math.round(peak),
    ratio: Number((peak / results[0].peak).toFixed(2)),
    seconds: Math.round(seconds),
    'slowest request, ms': Math.round(slowest),
    met: peak <= TARGET * results[0].peak && slowest <= LONGEST_WAIT,
  }));
}
