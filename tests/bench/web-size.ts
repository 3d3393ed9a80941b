import assert from 'node:assert/strict';
import { launchChromium } from '../support/chromium.ts';
import { createUser } from '../support/people.ts';
import { noMoreThan, withPlatform } from './timing.ts';

/** A customer's first visit, from the login form to the dashboard with a site on it. */
export function webSize() {
  return withPlatform({}, async (platform) => {
    const person = await createUser(platform);
    const { title } = await platform.createSite({ person });
    const browser = await launchChromium();
    try {
      const page = await browser.newPage();
      await page.goto(platform.url);
      await page.getByLabel('Email address').fill(person.email);
      await page.getByLabel('Password').fill(person.password);
      await page.keyboard.press('Enter');
      await page.getByRole('link', { name: title, exact: true }).waitFor();
      await page.waitForLoadState('networkidle');
      const sizes = await page.evaluate(() =>
        performance
          .getEntriesByType('resource')
          .flatMap(({ name, encodedBodySize }) => (name.endsWith('.js') ? encodedBodySize : [])),
      );
      assert(sizes.length > 0);
      const bytes = sizes.reduce((sum, size) => sum + size);
      return [noMoreThan('kB of gzipped JavaScript up to the dashboard', bytes / 1000, 200)];
    } finally {
      await browser.close();
    }
  });
}
