import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { renderToString, Text } from 'ink';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { Table } from '../../tui/kit/Table.tsx';
import { Tabs } from '../../tui/kit/Tabs.tsx';
import { wrap } from '../../tui/kit/wrap.ts';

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
