import AXE from 'axe-core/axe.min.js?raw';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { findProgram } from '../../src/agent/programs.ts';

/** As root, Chromium would raise its own priority and starve the platform that it talks to. */
function executable() {
  const path = findProgram('chromium-headless-shell', process.env.PATH);
  if (!path) throw new Error('Chromium is not installed. Run `panel setup --tests`.');
  return process.getuid() === 0 ? join(import.meta.dirname, 'chromium-as-root.sh') : path;
}

/** Debian's Chromium, which can resolve no name but this machine's. */
export function useBrowser() {
  let browser, lasting;
  beforeAll(async () => {
    const rules =
      '--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
    browser = await chromium.launch({
      executablePath: executable(),
      args: [rules, '--disable-quic'],
    });
  });
  afterAll(() => browser?.close());

  async function open(options) {
    const page = await (
      await browser.newContext({ reducedMotion: 'reduce', ...options })
    ).newPage();
    page.errors = [];
    page.on('console', (message) => message.type() === 'error' && page.errors.push(message.text()));
    page.on('pageerror', (error) => page.errors.push(error.message));
    return page;
  }

  /** A page in a fresh profile. `page.errors` gathers what it reports to the console. */
  async function newPage(options) {
    const page = await open(options);
    onTestFinished(() => page.context().close());
    return page;
  }

  /** The file's one lasting page, in this person's session. It spares a new profile and a sign-in. */
  newPage.as = async ({ token }, url) => {
    if (!lasting) {
      lasting = await open();
      await lasting.addInitScript(
        `if (origin !== 'null') localStorage.expiry = ${Number.MAX_SAFE_INTEGER}`,
      );
    }
    await lasting
      .context()
      .addCookies([{ name: 'panel_session', value: token, url: new URL(url).origin }]);
    await lasting.goto(url, { waitUntil: 'commit' });
    lasting.errors.length = 0;
    return lasting;
  };
  return newPage;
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

/** Checks the page, or one part of it. */
export async function expectAccessible(page, part = page.locator('html')) {
  await page.getByText('Loading…').first().waitFor({ state: 'detached' });
  if (await page.evaluate('!window.axe')) await page.evaluate(AXE);
  const violations = await part.evaluate(async (element) => {
    const result = await globalThis.axe.run(element, {
      resultTypes: ['violations'],
      preload: false,
    });
    return result.violations.map(
      ({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(' | ')}`,
    );
  });
  expect(violations, page.url()).toEqual([]);
}
