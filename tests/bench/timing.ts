export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export async function timeOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function medianTime(rounds, work) {
  const times = [];
  for (let round = 0; round < rounds; round++) times.push(await timeOf(work));
  return median(times);
}

export function result(name, ms, target) {
  return { name, ms: Math.round(ms), target, met: ms <= target };
}
