import { expect, it } from 'vitest';
import { packed } from '../support/old-sites.ts';
import { createUser } from '../support/people.ts';
import { KEYS, tuiAs } from '../support/tui.tsx';
import { usePlatform } from '../support/use-platform.ts';
import { textAt } from '../support/visit.ts';

const platform = usePlatform();

async function startWizard(person) {
  const tui = await tuiAs(platform, person);
  await tui.press('n');
  await tui.sees('Bolt name');
  return tui;
}

it('makes a Bolt whose WordPress answers, and shows the command that does the same', async () => {
  const person = await createUser(platform);
  const tui = await startWizard(person);
  await tui.press(KEYS.enter);
  await tui.sees('The Bolt name cannot be empty');
  await tui.press('my-shop', KEYS.enter);
  await tui.sees('Choose a plan');
  await tui.press(KEYS.right, KEYS.enter, KEYS.enter);
  await tui.sees('Choose a location');
  await tui.press(KEYS.enter);
  await tui.sees('WordPress user name');
  await tui.press(KEYS.enter, KEYS.enter, KEYS.enter);

  await tui.sees('Your Bolt has been created');
  expect(tui.screen()).toMatch(/Password +\S{16}[^]*shown only once/);
  expect(await textAt(/Address +(\S+)/.exec(tui.screen())[1])).toContain('<title>my-shop');
  await tui.press(KEYS.enter);
  await tui.sees('panel bolts create my-shop --plan pro --location local --wordpress');
  await tui.sees(/my-shop +Pro +1 of 10 +online/);
});

it.each([
  ['saved', [KEYS.enter], /Choose a plan[^]*half-way/],
  ['deleted', ['j', KEYS.enter], /Name your Bolt/],
])('opens again as it should once progress was %s', async (word, keys, reopened) => {
  const person = await createUser(platform);
  const tui = await startWizard(person);
  await tui.press('half-way', KEYS.enter);
  await tui.sees('Choose a plan');
  await tui.press(KEYS.ctrlX);
  await tui.sees('Save your progress?');
  await tui.press(...keys);
  await tui.sees(new RegExp(`Your progress .*${word}`));

  await tui.press('n');
  await tui.sees('enter next');
  expect(tui.screen()).toMatch(reopened);
  expect(tui.screen().includes('half-way')).toBe(word === 'saved');
});

it('goes on to the import for a site that is moved in', async () => {
  const tui = await startWizard(await createUser(platform));
  await tui.press('moved-in', KEYS.enter);
  await tui.sees('Choose a plan');
  await tui.press(KEYS.enter, KEYS.enter);
  await tui.sees('Choose a location');
  await tui.press(KEYS.enter);
  await tui.sees('WordPress user name');
  await tui.press(KEYS.right, KEYS.enter);
  await tui.sees('At your old host');
  await tui.press(KEYS.enter);
  await tui.sees('› Files');
  const folder = packed(platform, { 'index.html': 'moved', '.htaccess': 'Redirect /a /b' });
  await tui.press(folder, KEYS.enter, KEYS.enter, KEYS.enter);
  await tui.sees('The rules in .htaccess');
  expect(await textAt(/Address +(\S+)/.exec(tui.screen())[1])).toBe('moved');
});
