import { Platform } from '../support/platform.ts';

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

const rounded = (value) => Number(value.toFixed(value < 100 ? 1 : 0));

function compared(name, value, baseline, target, met) {
  const ratio = Number((value / baseline).toFixed(2));
  return { name, value: rounded(value), baseline: rounded(baseline), ratio, target, met };
}

export function atMost(name, value, baseline, times) {
  return compared(name, value, baseline, times, value <= times * baseline);
}

export function atLeast(name, value, baseline, times) {
  return compared(name, value, baseline, times, value >= times * baseline);
}

export function noMoreThan(name, value, target) {
  return { name, value: rounded(value), target, met: value <= target };
}

export async function withPlatform(env, work, options) {
  const platform = new Platform(env, options);
  try {
    return await work(await platform.serve());
  } finally {
    await platform.remove();
  }
}
