import { AxeBuilder } from '@axe-core/playwright';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { findProgram } from '../../src/agent/programs.ts';

/** Debian's Chromium, which can resolve no name but this machine's. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    const executablePath = findProgram('chromium', process.env.PATH);
    if (!executablePath) throw new Error('Chromium is not installed. Run `panel setup --tests`.');
    const rules =
      '--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
    browser = await chromium.launch({ executablePath, args: [rules, '--disable-quic'] });
  });
  afterAll(() => browser?.close());

  /** A page in a fresh profile. `page.errors` gathers what it reports to the console. */
  return async function newPage(options = {}) {
    const context = await browser.newContext({ reducedMotion: 'reduce', ...options });
    onTestFinished(() => context.close());
    const page = await context.newPage();
    page.errors = [];
    page.on('console', (message) => message.type() === 'error' && page.errors.push(message.text()));
    page.on('pageerror', (error) => page.errors.push(error.message));
    return page;
  };
}

export function button(within, name) {
  return within.getByRole('button', { name, exact: true });
}

export function heading(page, name) {
  return page.getByRole('heading', { name, level: 1 }).waitFor();
}

export async function fillLogin(page, { email, password }) {
  await page.getByLabel('Email address').fill(email);
  await page.getByLabel('Password').fill(password);
  await button(page, 'Sign in').click();
}

export async function logIn(page, url, person, path = '/') {
  await page.goto(url + path);
  await fillLogin(page, person);
  await page.waitForURL((address) => address.pathname !== '/login');
  return page;
}

export async function expectAccessible(page) {
  await page.getByText('Loading…').first().waitFor({ state: 'detached' });
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(
    violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(' | ')}`),
  ).toEqual([]);
}
