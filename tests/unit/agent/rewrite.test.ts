import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Finder } from '../../../src/agent/rewrite/moves.ts';
import { rewriteValue } from '../../../src/agent/rewrite/values.ts';

const SEED = 20_260_101;
const JUDGE = ['-n', '-d', 'error_reporting=1', join(import.meta.dirname, 'rewrite-judge.php')];
const php = (args, input) =>
  JSON.parse(execFileSync('php', [...JUDGE, ...args], { input, maxBuffer: 1 << 28 }));

function rewritten(text, from = 'https://example.com', to = 'https://new.test') {
  const finder = new Finder({ urls: [{ from, to }], paths: [{ from: '/a/site_1', to: '/b/s_2' }] });
  const bytes = Buffer.from(text).toString('latin1');
  return Buffer.from(rewriteValue(finder, bytes).text, 'latin1').toString();
}

it("gives what PHP would have stored at the new address, as PHP's unserialize judges it", () => {
  const finder = new Finder({
    urls: [{ from: 'https://example.com', to: 'https://example.com.staging.test:8443/shop' }],
    paths: [{ from: '/a/site_1', to: '/a/site_1/site_10' }],
  });
  const cases = php(['make', `${SEED}`, '3000']);
  const pairs = cases.map(([old, moved]) => [btoa(rewriteValue(finder, atob(old)).text), moved]);
  expect(cases.filter(([old, moved]) => old !== moved).length).toBeGreaterThan(1500);
  expect(php(['judge'], JSON.stringify(pairs))).toEqual([]);
  for (const [at, [ours, moved]] of pairs.entries())
    expect(atob(ours), `seed ${SEED + at}`).toBe(atob(moved));
  // The judge does notice a replacement that minds no lengths.
  const naive = cases.map(([old, moved]) => [btoa(atob(old).replaceAll('.com', '.c')), moved]);
  expect(php(['judge'], JSON.stringify(naive)).length).toBeGreaterThan(1500);
});

it.each([
  [
    'a:2:{s:1:"t";s:10:"Café 🙂";s:1:"u";s:21:"https://example.com/a";}',
    'a:2:{s:1:"t";s:10:"Café 🙂";s:1:"u";s:18:"https://new.test/a";}',
  ],
  ['cart|s:18:"http://example.com";n|i:1;', 'cart|s:16:"https://new.test";n|i:1;'],
  ['s:99:"http://example.com";', 's:99:"https://new.test";'],
  ['See HTTP://Example.COM.', 'See https://new.test.'],
  ['“https://example.com:443”', '“https://new.test”'],
  ['url(//example.com/a.png)', 'url(//new.test/a.png)'],
  ['{"u":"http:\\/\\/example.com\\/a"}', '{"u":"https:\\/\\/new.test\\/a"}'],
  ['?to=http%3a%2f%2fexample.com%2fa', '?to=https%3a%2f%2fnew.test%2fa'],
  ['"\\n\\/a\\/site_1\\/x" /a/site_1', '"\\n\\/b\\/s_2\\/x" /b/s_2'],
])('rewrites %s', (text, expected) => expect(rewritten(text)).toBe(expected));

it.each([
  'https://example.com.au https://example.community https://example.com-shop.test',
  'https://example.com:8443/ https%3A%2F%2Fexample.com%3A8443',
  'me@example.com mailto:me@example.com https://example.com@other.test',
  'https://shop.example.com ftp:\\/\\/example.com',
  '/a/site_12 /a/site_1.old /x/a/site_1 \\/x\\/a\\/site_1',
])('leaves %s', (text) => expect(rewritten(text)).toBe(text));

it('minds a port, a sub-folder and a name beyond ASCII', () => {
  expect(
    rewritten('//a.test:81/blog/x //a.test:81/blogs //a.test/blog', 'http://a.test:81/blog/'),
  ).toBe('//new.test/x //a.test:81/blogs //a.test/blog');
  expect(rewritten('//bücher.test //xn--bcher-kva.test', 'http://bücher.test')).toBe(
    '//new.test //new.test',
  );
});
