import { describe, expect, it } from 'vitest';
import { allActions } from '../../src/core/actions/registry.ts';
import { useBrowser } from '../support/browser.ts';
import { usePlatformWithAuthorities } from '../support/pebble.ts';
import { addSecondPhp } from '../support/second-php.ts';
import { CASES } from './cases.ts';
import { throughCli, throughTui, throughWeb } from './drivers.ts';

const world = usePlatformWithAuthorities({ PANEL_PROXIES: '192.0.2.0/24' });
const { platform } = world;
addSecondPhp(platform);
const newPage = useBrowser();
const DRIVERS = { CLI: throughCli, TUI: throughTui, web: throughWeb };

it('every action has a case', () => {
  expect(Object.keys(CASES).sort()).toEqual(allActions.map(({ id }) => id).sort());
});

describe.each(allActions)('$id', (action) => {
  it.each(Object.keys(DRIVERS))('works through the %s', async (frontEnd) => {
    const scene = await CASES[action.id](platform, world);
    const values = { ...action.example, ...scene.values };
    await DRIVERS[frontEnd]({ ...scene, platform, newPage, action, values });
    await scene.check();
  });
});
