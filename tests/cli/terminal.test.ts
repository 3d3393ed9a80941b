import { expect, it } from 'vitest';
import { createUser } from '../support/people.ts';
import { childrenOf } from '../support/processes.ts';
import { openTerminal } from '../support/terminal.ts';
import { usePlatformForCli } from '../support/use-platform.ts';

const platform = usePlatformForCli();

it('a table is fitted to the terminal, and coloured unless NO_COLOR is set', async () => {
  await platform.createSite({ name: `長い名前 ${'long '.repeat(8)}name` });
  for (const NO_COLOR of ['', '1']) {
    const terminal = openTerminal(platform, { NO_COLOR });
    terminal.panel('sites list --search long');
    await terminal.sees(/^ID +NAME.*\n\d+ +長い名前.*….*online.*\nexit 0/);
    expect(
      Math.max(
        ...terminal
          .screen()
          .split('\n')
          .map((line) => line.length),
      ),
    ).toBeLessThanOrEqual(80);
    expect(terminal.colours().includes('\u001b[32m')).toBe(NO_COLOR === '');
  }
});

it.each(['', '1'])('the TUI is coloured unless NO_COLOR is set (to "%s")', async (NO_COLOR) => {
  const terminal = openTerminal(platform, { NO_COLOR });
  terminal.panel('tui');
  await terminal.sees('No open alerts');
  expect(terminal.colours().includes('\u001b[32m')).toBe(NO_COLOR === '');
});

it('login asks for what is missing, and does not echo the password', async () => {
  const person = await createUser(platform);
  const terminal = openTerminal(platform, { PANEL_CONFIG_DIR: `${platform.folder}/other` });
  terminal.panel(`login --url ${platform.url}`);
  await terminal.sees('Email address:');
  terminal.enter(person.email);
  await terminal.sees('Password:');
  terminal.enter(person.password);
  await terminal.sees(`as ${person.email}.`);
  expect(terminal.screen()).not.toContain(person.password);
});

it('Ctrl-C at a confirmation exits 130 and deletes nothing', async () => {
  const site = await platform.createSite();
  const terminal = openTerminal(platform);
  terminal.panel(`sites delete ${site.id}`);
  await terminal.sees('to confirm:');
  terminal.press('C-c');
  await terminal.sees('exit 130');
  expect((await platform.show(site)).isDeleted).toBe(false);
});

it('exec runs at once, without waiting for a key', async () => {
  const site = await platform.createSite();
  const terminal = openTerminal(platform);
  terminal.panel(`exec --site ${site.id} -- pwd`);
  await terminal.sees(`${site.webRoot}\nexit 0`);
});

it.each([
  ['q', (terminal) => terminal.press('q')],
  ['Ctrl-C', (terminal) => terminal.press('C-c')],
  [
    'SIGTERM',
    (terminal) => process.kill(Number(childrenOf(Number(terminal.state('pane_pid')))[0])),
  ],
])('`panel` opens the TUI, and %s gives the terminal back', async (_name, quit) => {
  const terminal = openTerminal(platform, { CI: 'true' });
  terminal.panel('');
  await terminal.sees(/Bolts \d+/);
  expect([terminal.state('alternate_on'), terminal.state('cursor_flag')]).toEqual(['1', '0']);

  quit(terminal);
  await terminal.sees(/exit \d+/);
  expect([terminal.state('alternate_on'), terminal.state('cursor_flag')]).toEqual(['0', '1']);
  terminal.enter('stty -a');
  await terminal.sees(/ icanon .* echo /);
});
