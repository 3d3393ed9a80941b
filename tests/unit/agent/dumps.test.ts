import fc from 'fast-check';
import { Readable } from 'node:stream';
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

it("takes the source database's name off its objects, and not off a table of the same name", async () => {
  const view = (db) =>
    `CREATE VIEW v AS select ${db}\`t\`.\`a\`, \`shop\`.\`b\`, ${db}f(1), 'from shop.t' /* it's */ from (${db}\`t\` join ${db}\`shop\` on(shop.id = other.t.id));`;
  for (const header of ['-- Host: localhost    Database: shop', '-- Database: `shop`', 'USE shop;'])
    for (const db of ['`shop`.', 'shop.'])
      expect(await adapted(`${header}\n${view(db)}`)).toBe(`\n${view('')}`);
});

it('passes a huge value in any statement', async () => {
  const value = `'${'\\n'.repeat(6_000_000)}'`;
  const dump = `UPDATE t SET a = ${value};\nSET @a = ${value};\n`;
  expect((await adapted(dump, 2 ** 20)) === dump).toBe(true);
});

it.each([
  ['-- MySQL dump 10.13\rDO 1;\r-- Dump completed\r', 'end in CR alone'],
  ['DO 1;\r-- a comment\rDO 2;\r', 'end in CR alone'],
  ['-- MySQL dump 10.13\nDO 1;\nWarning: low\n\n-- Dump completed\n', /stray.*3: Warning: low$/],
  ["-- MySQL dump 10.13\nDO 1;\nCouldn't read\n-- Dump completed\n", /stray.*3: Couldn't read$/],
  ['-- MySQL dump 10.13\nZo\xc3\xab\n-- Dump completed\n', /stray.*2: Zoë$/],
  ['-- phpMyAdmin SQL Dump\nSTART TRANSACTION;\n<br>\nCOMMIT;\n', /stray.*3: <br>$/],
])('names the real fault of %j', async (dump, reason) => {
  await expect(adapted(dump)).rejects.toThrow(reason);
});

it("takes a row that quotes a dump's last line for data", async () => {
  const row = "INSERT INTO posts VALUES ('It ends in\\n-- Dump completed on Friday');";
  expect(
    await adapted(`-- MariaDB dump 10.19\n${row}\n-- Dump completed on 2027-01-01\n`),
  ).toContain(row);
});
