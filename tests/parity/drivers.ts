import { expect } from 'vitest';
import { commandLineFor } from '../../src/core/actions/command-line.ts';
import { fieldsToAsk } from '../../src/core/actions/form.ts';
import { button, expectAccessible } from '../support/browser.ts';
import { callPanel } from '../support/cli.ts';
import { run } from '../support/commands.ts';
import { KEYS, pressUntil, tuiAs } from '../support/tui.tsx';

// Each driver performs any action as a person would, from its declaration alone.

function choiceText(field, values) {
  const { label, hint, offer } = field.choices.find(({ value }) => value === values[field.name]);
  return offer ? new RegExp(`^${label}$`) : (hint ?? label);
}

/** What the server would ask is not known here, except that it is yes or no. */
function confirmationOf(action, row, question = 'It applies') {
  return action.consult ? { question } : row && action.confirm?.(row);
}

/** Runs the very line that the TUI shows as the equivalent command, as a shell splits it. */
export async function throughCli({ platform, action, person, row, values, exitCode = 0 }) {
  const confirmation = confirmationOf(action, row);
  const answer = confirmation?.typed
    ? ` --confirm '${confirmation.typed}'`
    : confirmation
      ? ' --yes'
      : '';
  const line = `panel() { printf '%s\\0' "$@"; }; ${commandLineFor(action, row, values)}${answer}`;
  const env = { ...platform.env, PANEL_URL: platform.url, PANEL_TOKEN: person.token };
  const input = action.fields
    .flatMap(({ kind, name }) => (kind === 'secret' ? (values[name] ?? []) : []))
    .join('\n');
  const words = (await run('sh', ['-c', line], { env })).stdout.split('\0').slice(0, -1);
  const { code, stderr } = await callPanel(words, {
    env,
    input,
    cwd: platform.folder,
    alone: true,
  });
  expect(code, stderr).toBe(exitCode);
}

async function openInTui(tui, { action, row, place, creates, site, key, opens, ownPage, ownKey }) {
  await tui.jump(place);
  if (action.subject?.isOwn) await tui.sees('a actions');
  if (ownKey) await tui.press(ownKey).then(() => tui.sees(`${row.currency}`));
  if (key) {
    await tui.find(site.title);
    await tui.press(...key);
    await tui.loses('matching');
    if (opens) await tui.sees(opens);
    if (creates) return tui.press('n');
  }
  if (!row) return tui.press('n');
  if (!ownPage) await tui.find(action.subject.nameOf(row));
  if (creates) return tui.press(KEYS.enter, 'n');
  await tui.press('a');
  await tui.sees('esc cancel');
  await pressUntil(tui, 'j', new RegExp(`^› *${action.label} *$`, 'm'));
  await tui.press(KEYS.enter);
}

/** A choice shows its hint while it is chosen, and its label in brackets. */
function chosenInTui(field, values) {
  const { label, hint } = field.choices.find(({ value }) => value === values[field.name]);
  return new RegExp(hint?.slice(0, 60).replace(/[$()[\]+*?]/g, '\\$&') ?? `[[‹] ?${label}`);
}

async function answerInTui(tui, field, { values, search, searches }) {
  const value = values[field.name];
  if (field.kind === 'choice') return pressUntil(tui, KEYS.right, chosenInTui(field, values));
  if (field.kind === 'switch') return pressUntil(tui, KEYS.right, value ? /\[yes\]/ : /\[no\]/);
  if (field.kind !== 'pick') return tui.press(KEYS.clear, value);
  await tui.press(KEYS.clear, searches?.[field.name] ?? search);
  await tui.sees(searches ? new RegExp(`› ${field.label}.*\\(`) : `no. ${value}`);
}

/** A long list has a search box, and shows only its first page. */
async function pickInWeb(form, { label, subject }, value, search) {
  const control = form.getByLabel(label, { exact: true });
  const box = form.getByLabel(`Search for a ${subject.noun}`);
  await control.locator('option').nth(1).waitFor({ state: 'attached' });
  if (search && (await box.isVisible())) await box.fill(search);
  await control.selectOption(value);
}

async function answerInWeb(form, field, values, searches) {
  const [value, control] = [values[field.name], form.getByLabel(field.label, { exact: true })];
  if (field.kind === 'choice') return form.getByText(choiceText(field, values)).click();
  if (field.kind === 'switch') return control.setChecked(value);
  if (field.kind === 'pick') return pickInWeb(form, field, value, searches?.[field.name]);
  if (field.known) return control.selectOption(value);
  if (field.kind === 'upload') return control.setInputFiles(value);
  if (field.kind !== 'file') return control.fill(value);
  await form.getByLabel(`Choose a file: ${field.label}`).setInputFiles(value);
  await expect.poll(() => control.inputValue()).not.toBe('');
}

export async function throughTui(scene) {
  const { platform, action, person, row, values } = scene;
  const tui = await tuiAs(platform, person);
  await openInTui(tui, scene);
  for (const field of fieldsToAsk(action, values, false, row)) {
    await tui.sees(`› ${field.label}`);
    if (field.name in values) await answerInTui(tui, field, scene);
    await tui.press(KEYS.enter);
  }
  const confirmation = confirmationOf(action, row, scene.question);
  if (action.consult) await tui.sees(confirmation.question);
  if (confirmation)
    await tui.press(...(confirmation.typed ? [confirmation.typed, KEYS.enter] : ['y']));
  await tui.sees(`$ panel ${action.command.name}`);
}

export async function throughWeb({
  platform,
  newPage,
  action,
  person,
  row,
  values,
  path,
  creates,
  ownPage,
  onWeb,
  searches,
  question,
}) {
  const page = await newPage.inTurn(person, platform.url + path);
  await (onWeb
    ? onWeb(page)
    : fillOnWeb(page, { action, row, values, creates, ownPage, searches, question }));
  await page
    .locator('[data-sonner-toast][data-type=success]')
    .or(button(page, 'Done'))
    .filter({ visible: true })
    .first()
    .waitFor();
  expect(page.errors).toEqual([]);
}

async function fillOnWeb(
  page,
  { action, row, values, creates, ownPage, searches, question: asked },
) {
  if (row && !creates && !ownPage) {
    await button(page, `Actions for ${action.subject.nameOf(row)}`).click();
    await page.getByRole('menuitem', { name: action.label, exact: true }).click();
  } else if (ownPage !== 'form') {
    await page
      .getByRole('main')
      .getByRole('link', { name: action.label })
      .or(button(page, action.label))
      .click();
  }
  const form = page.locator('form', { has: button(page, action.label) });
  const fields = fieldsToAsk(action, values, false, row).filter(({ name }) => name in values);
  for (const field of fields) await answerInWeb(form, field, values, searches);
  const confirmation = confirmationOf(action, row, asked);
  const confirmBy = async (within) =>
    confirmation?.typed && within.getByLabel('to confirm').fill(confirmation.typed);
  if (fields.length === 0) await confirmBy(form);
  if (confirmation || fields.length > 0) {
    await expectAccessible(page, form);
    await button(form, action.label).click();
  }
  if (!confirmation || fields.length === 0) return;
  const question = page.getByRole('dialog').filter({ hasText: confirmation.question });
  await confirmBy(question);
  await button(question, action.label).click();
}
