import AXE from 'axe-core/axe.min.js?raw';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { launchChromium } from './chromium.ts';

const NEVER = Number.MAX_SAFE_INTEGER;

function giveSession(page, token, url) {
  const cookie = { name: 'panel_session', value: token, url: new URL(url).origin };
  return page.context().addCookies([cookie]);
}

/** Changes the local storage as another tab would. Null removes a value. */
export function store(page, values) {
  return page.evaluate((entries) => {
    for (const [key, value] of entries) {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
      dispatchEvent(new StorageEvent('storage', { key }));
    }
  }, Object.entries(values));
}

async function toLogin(page, options) {
  await store(page, { expiry: null });
  // A page outside the guard would stay.
  await page.evaluate(
    `history.replaceState(null, '', '${webPaths.login}'); dispatchEvent(new PopStateEvent('popstate'))`,
  );
  await button(page, 'Sign in').waitFor(options);
}

/** The login form follows a sign-in from another tab, to the path that it has remembered. */
function fromLogin(page, path) {
  return store(page, { redirectPath: path, expiry: NEVER });
}

/** Draws a signed-in page from nothing, with no answers cached, but without loading the code again. */
export async function reopenAt(page, path) {
  await toLogin(page);
  await fromLogin(page, path);
  await button(page, 'Sign in').waitFor({ state: 'detached' });
}

/** Sends the page to the login form, and gives whether nothing of its last user is left in sight. */
async function vacate(page) {
  const dialogs = page.getByRole('dialog');
  if ((await dialogs.count()) > 0) await page.keyboard.press('Escape');
  await toLogin(page, { timeout: 3000 });
  // A toast is slow to leave, and must not pass for the next test's.
  await page
    .locator('[data-sonner-toast]')
    .evaluateAll((toasts) => toasts.forEach(({ style }) => (style.display = 'none')));
  return (await dialogs.count()) === 0;
}

export function useBrowser() {
  let browser, lasting;
  let isVacant = false;
  beforeAll(async () => void (browser = await launchChromium()));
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
      await lasting.addInitScript(`if (origin !== 'null') localStorage.expiry = ${NEVER}`);
    }
    isVacant = false;
    await giveSession(lasting, token, url);
    await lasting.goto(url, { waitUntil: 'commit' });
    lasting.errors.length = 0;
    return lasting;
  };

  /** As `as`, but the app stays loaded between tests, which halves what each costs the browser. */
  newPage.inTurn = async (person, url) => {
    onTestFinished(async ({ task }) => {
      isVacant = task.result.state === 'pass' && (await vacate(lasting).catch(() => false));
    });
    if (!isVacant) return newPage.as(person, url);
    isVacant = false;
    lasting.errors.length = 0;
    await giveSession(lasting, person.token, url);
    await fromLogin(lasting, url.slice(new URL(url).origin.length));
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
      // A violation is named by its HTML, and selectors would take a pass over the whole page.
      selectors: false,
    });
    return result.violations.map(
      ({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(' | ')}`,
    );
  });
  expect(violations, page.url()).toEqual([]);
}
