import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { renderToString, Text } from 'ink';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { DEPLOY_JOB } from '../../src/core/api/jobs.ts';
import { Confirm } from '../../tui/actions/Confirm.tsx';
import { verbOf } from '../../tui/actions/row-keys.tsx';
import { Form } from '../../tui/forms/Form.tsx';
import { hintOf } from '../../tui/keys/keyboard.ts';
import { JobSteps } from '../../tui/kit/JobSteps.tsx';
import { Choices } from '../../tui/kit/Menu.tsx';
import { Table } from '../../tui/kit/Table.tsx';
import { Tabs } from '../../tui/kit/Tabs.tsx';
import { ValueList } from '../../tui/kit/ValueList.tsx';
import { wrap, wrapLogLine } from '../../tui/kit/wrap.ts';
import { ValuesAndStatus } from '../../tui/screens/Status.tsx';
import { ShellContext } from '../../tui/shell.ts';
import { WizardPage } from '../../tui/wizards/WizardPage.tsx';

const drawn = (node) => stripVTControlCharacters(renderToString(node, { columns: 80 })).split('\n');

test('a text breaks at spaces, and only a word longer than a row is split', () => {
  expect(wrap('memory, 7 days', 9)).toEqual(['memory, 7', 'days']);
  expect(wrap('key AAAABBBBCCCC me', 8)).toEqual(['key AAAA', 'BBBBCCCC', 'me']);
  expect(wrap('one two three four', 7, 2)).toEqual(['one two', 'three …']);
});

test('wrapped rows fit, start with no space and lose nothing', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aab  字🙂'), maxLength: 60 });
  const property = fc.property(text, fc.integer({ min: 2, max: 12 }), (given, width) => {
    const rows = wrap(given.trim(), width);
    expect(rows.filter((row) => stringWidth(row) > width || row.startsWith(' '))).toEqual([]);
    expect(rows.join('').replaceAll(' ', '')).toBe(given.replaceAll(' ', ''));
  });
  fc.assert(property, { seed: 1 });
});

test("a log's line is indented where it goes on, with or without wide characters", () => {
  expect(wrapLogLine(' GET /index.php?a=1 200', 12)).toEqual([
    ' GET',
    '  /index.ph',
    '  p?a=1 200',
  ]);
  expect(wrapLogLine('注文の処理に失敗 ok', 12)).toEqual(['注文の処理', '  に失敗 ok']);
});

test("a key's hint names the thing where its verb would mislead", () => {
  const labels = ['Cancel invitation', 'Deploy files', 'Lift lockdown', 'Change share'];
  expect(labels.map((label) => verbOf({ label }))).toEqual([
    'cancel invitation',
    'deploy files',
    'lift',
    'edit',
  ]);
});

test('a narrow table drops minor columns, then cuts, and spells out the selected row', () => {
  const columns = [
    { label: 'Name', text: ({ name }) => name },
    { label: 'Created', text: () => '2027-01-01', minor: true },
    { label: 'Status', text: () => 'online' },
  ];
  const table = (row) => drawn(<Table columns={columns} rows={[row]} selected={row} />);
  expect(table({ id: 1, name: 'shop' })).toEqual([
    '  NAME  CREATED     STATUS',
    '› shop  2027-01-01  online',
  ]);
  const name = `${'x'.repeat(70)}.com`;
  expect(table({ id: 1, name }).slice(1)).toEqual([`› ${'x'.repeat(69)}…  online`, `  ↳ ${name}`]);
});

test('the current tab stays in sight', () => {
  const labels = ['All', 'Infected', 'Vulnerable', 'Not scanned'];
  const row = (current) =>
    drawn(
      <Text>
        <Tabs labels={labels} current={current} width={30} />
      </Text>,
    )[0];
  expect([row(0), row(3)]).toEqual(['  [All]  Infected  ›', '  ‹  Vulnerable  [Not scanned]']);
});

const BODY_ROWS = 18;
const many = (make) => Array.from({ length: 30 }, (_, at) => make(`Item ${at}`));
const values = many((label) => ({ label, value: 'x' }));
const fields = many((label) => ({ name: label, label, kind: 'text' }));
const form = (shown) => <Form fields={shown} values={{}} errors={{}} submit={{}} cancel={{}} />;
const inShell = (node) => drawn(<ShellContext value={{}}>{node}</ShellContext>);
const long = 'word '.repeat(400);

test.each([
  ['values', <ValueList values={values} level="dialog" />],
  ['choices', <Choices items={values} />],
  ['fields', form(fields)],
])('many %s scroll in a wizard, and leave its failure in sight', (_name, body) => {
  const notes = [{ text: `${'cause '.repeat(30)}Remedy.` }];
  const rows = inShell(
    <WizardPage steps={['One']} current={0} title="Title" intro={'intro '.repeat(20)} notes={notes}>
      {body}
    </WizardPage>,
  );
  expect(rows.length).toBeLessThanOrEqual(BODY_ROWS);
  expect(rows.join('\n')).toMatch(/Item 0[^]*↓ \d+ more[^]*Remedy\.$/);
});

test.each([
  ['a question', <Confirm question={long} noun="" />, /↓ \d+ more[^]*Press y/],
  ['a question to type for', <Confirm question={long} noun="site" typed="shop" />, /Type "shop"/],
  [
    'a notice',
    <ValuesAndStatus values={values.slice(0, 2)} data={{ value: 1 }} notice={long} />,
    /Item 1[^]*↓ \d+ more/,
  ],
  [
    "a job's log",
    <JobSteps
      job={{
        kind: DEPLOY_JOB,
        steps: values.slice(0, 12).map(({ label }) => ({ label, status: 'pending' })),
        log: many((line) => ({ line: `Log of ${line}` })),
      }}
    />,
    /Log of Item 29$/,
  ],
])('%s that is too long keeps within the screen', (_name, node, kept) => {
  const rows = inShell(node);
  expect(rows.length).toBeLessThanOrEqual(BODY_ROWS);
  expect(rows.join('\n')).toMatch(kept);
});

test('a table says how many rows have scrolled away', () => {
  const all = many((id) => ({ id }));
  const columns = [{ label: 'Name', text: ({ id }) => id }];
  const table = <Table columns={columns} rows={all.slice(2, 5)} all={all} />;
  expect(drawn(table).at(-1)).toBe('  ↑ 2 more  ↓ 25 more');
});

test("one long label does not take the other fields' room", () => {
  const shown = [
    { name: 'a', label: 'Name', kind: 'text', hint: 'Hint' },
    { name: 'b', label: 'x'.repeat(50), kind: 'text' },
  ];
  expect(inShell(form(shown))[1]).toBe('        Hint');
});

test('a hint keeps the capitals of names', () => {
  expect(['Change PHP version', 'SSH access'].map(hintOf)).toEqual([
    'change PHP version',
    'SSH access',
  ]);
});
