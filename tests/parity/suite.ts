import { it } from 'vitest';
import { usePlatformWithAuthorities } from '../support/pebble.ts';
import { addSecondPhp } from '../support/second-php.ts';
import { useSmtp } from '../support/smtp.ts';
import { useVulnerabilities } from '../support/vulnerabilities.ts';
import { CASES } from './cases.ts';

/** Performs actions through one front end. Each has a file of its own, so that they run side by side. */
export function testActions(actions, drive, more = {}) {
  const world = usePlatformWithAuthorities(
    {
      PANEL_PROXIES: '192.0.2.0/24',
      PANEL_BILLING_SECONDS: '3600',
      PANEL_OTHER_CURRENCIES: 'EUR',
    },
    (env, platform) => ({ smtp: useSmtp(env), feed: useVulnerabilities(platform) }),
  );
  const { platform } = world;
  addSecondPhp(platform);

  it.each(actions)('$id', async (action) => {
    const scene = await CASES[action.id](platform, world);
    await drive({
      ...scene,
      ...more,
      platform,
      action,
      values: { ...action.example, ...scene.values },
    });
    await scene.check();
  });
}
