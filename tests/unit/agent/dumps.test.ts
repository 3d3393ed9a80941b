import { Readable } from 'node:stream';
import fc from 'fast-check';
import { buffer } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { adaptDump } from '../../../src/agent/mariadb/adapt-dump.ts';

async function adapted(text, size = 1000) {
  const bytes = Buffer.from(text, 'latin1');
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_none, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );
  return (await buffer(adaptDump(Readable.from(chunks))))
    .toString('latin1')
    .replace(/\nDELIMITER ;\nCOMMIT;\n$/, '');
}

it('changes no byte of any value, wherever the stream is cut', async () => {
  const traps = [
    '\nUSE a;\n',
    '\nDELIMITER $\n',
    '\n-- Dump completed\n',
    ' DEFINER=a@b ',
    ' utf8mb4_0900_ai_ci',
    "\\'",
    "''",
    '\\\\',
    '"',
    '`',
    '/*',
    '#',
    ';',
    '\r\n',
    '\xff\0',
  ];
  const values = fc.array(fc.constantFrom(...traps)).map((parts) => `'${parts.join('')}'`);
  await fc.assert(
    fc.asyncProperty(values, values, fc.integer({ min: 1, max: 40 }), async (a, b, size) => {
      const dump = `CREATE TABLE \`it's\` (a TEXT DEFAULT ${a}); /* don't */ INSERT INTO t VALUES (${b});\n`;
      expect(await adapted(`${dump}USE b;\n`, size)).toBe(`${dump}\n`);
    }),
    { seed: 1 },
  );
});

it('keeps the numbers of the lines that it leaves out', async () => {
  expect(
    await adapted(
      "/*M!999999\\- enable the sandbox mode */ \n/* it's\nlong */\n/*!40000 DROP DATABASE\nIF EXISTS `a`*/;\nDO 1",
    ),
  ).toBe('\n\n\n\n\nDO 1;');
});
