import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { PANEL } from './commands.ts';
import { Platform } from './platform.ts';

/** One running platform for the whole file. */
export function usePlatform(env, ...args) {
  return runningForFile(new Platform(env), ...args);
}

/** For tests of the CLI itself: `panel` starts a process for every command. */
export function usePlatformForCli(env, ...args) {
  return runningForFile(new Platform(env, { bin: PANEL }), ...args);
}

export function runningForFile(platform, ...args) {
  beforeAll(async () => void (await platform.serve(...args)));
  afterAll(async () => {
    await platform.remove();
    expect(platform.loggedErrors()).toEqual([]);
  });
  return platform;
}

/** A platform for this test alone, not yet started. */
export function ownPlatform(env, options) {
  const platform = new Platform(env, options);
  onTestFinished(() => platform.remove());
  return platform;
}
