import fc from 'fast-check';
import { expect, it } from 'vitest';
import { inputFor } from '../../../src/core/actions/form.ts';
import { allActions } from '../../../src/core/actions/registry.ts';
import { allOperations } from '../../../src/core/api/registry.ts';
import { decodeError } from '../../../src/core/client/envelope.ts';
import { tokenIn } from '../../../src/core/rules/accounts.ts';
import { ipRange, proxyOrigin } from '../../../src/core/rules/addresses.ts';
import { restorePath } from '../../../src/core/rules/overwrite.ts';
import { exemptPath } from '../../../src/core/rules/block-lists.ts';
import { cacheTags, pageAddressIn } from '../../../src/core/rules/cache.ts';
import { cronSchedule } from '../../../src/core/rules/cron.ts';
import { domainName, recordName } from '../../../src/core/rules/domains.ts';
import { deployKeysUrl, deployPath, gitUrl, sharedPaths } from '../../../src/core/rules/git.ts';
import { shownPath } from '../../../src/core/rules/malware.ts';
import { amountText, centsIn, priceList, priceListText } from '../../../src/core/rules/money.ts';
import { emailAddress, siteTitle } from '../../../src/core/rules/names.ts';
import { forceDomainInput, originUrl } from '../../../src/core/rules/redirects.ts';
import { publicKey } from '../../../src/core/rules/ssh-keys.ts';
import { timeZoneName } from '../../../src/core/rules/time-zones.ts';
import { matchesBrowsers } from '../../../src/core/rules/user-agents.ts';
import { forAll, longRuns, mangled, ODD_VALUES, unlessItHangs } from '../../support/odd-input.ts';

const KEY = 'AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB';

/** Each schema of an input once, by the first member that has it. */
const MEMBERS = new Map(
  allOperations
    .flatMap(({ id, input }) =>
      Object.entries(input.shape).map(([name, of]) => [of, `${id} ${name}`]),
    )
    .reverse(),
);

it('no member of any input throws on an odd value', () => {
  for (const [schema, name] of MEMBERS)
    for (const value of ODD_VALUES) expect(() => schema.safeParse(value), name).not.toThrow();
});

it('no member of any input hangs on a long text', () => {
  const texts = longRuns(500_000);
  for (const [schema, name] of MEMBERS)
    expect(
      () => unlessItHangs(() => texts.map((text) => schema.safeParse(text))),
      name,
    ).not.toThrow();
});

it("no action's field throws on a mangled example", async () => {
  for (const action of allActions)
    for (const [name, example] of Object.entries(action.example ?? {})) {
      if (typeof example !== 'string') continue;
      const read = (text) => inputFor(action, undefined, { ...action.example, [name]: text });
      await forAll(mangled(example), (text) => action.operation.input.safeParse(read(text)), 10);
    }
});

it.each([
  ['range', ipRange, ['198.51.100.0/25', '2001:db8::/64', '10.*.*.*', '10.0.0.0 - 10.0.0.255']],
  ['proxy', proxyOrigin, ['https://192.0.2.1:8443/', '2001:db8::1']],
  ['domain', domainName, ['https://Bücher.example.com./a']],
  ['record', recordName, ['_acme-challenge.Example.com']],
  ['redirect', forceDomainInput, ['http://example.com/'], originUrl],
  ['schedule', cronSchedule, ['*/5 1-3 * JAN MON,6']],
  ['git URL', gitUrl, ['git clone git@example.com:a/b.git', 'SSH://git@[::1]:22/a']],
  ['deploy path', deployPath, ['~/site/public/', './a\\b'], (path) => `./${path}/`],
  [
    'list of shared paths',
    sharedPaths,
    ['a/b, ./c/\na'],
    (paths) => paths.map((path) => `./${path}/`),
  ],
  ['path to restore', restorePath, ['public/wp-content/'], (path) => `~/site/${path}/`],
  ['exempt path', exemptPath, ['https://example.com/café/?a=b#c']],
  ['list of tags', cacheTags, ['Post-1, blog\r\nx']],
  ['price list', priceList, ['USD=29 eur: 1.299,50'], priceListText],
  ['time zone', timeZoneName, ['america/new york']],
  ['site name', siteTitle, [' Cafe\u0301 shop ']],
  ['address', emailAddress, ['Ann@Example.com']],
  [
    'SSH key',
    publicKey,
    [
      `ssh-ed25519 ${KEY} my laptop`,
      `---- BEGIN SSH2 PUBLIC KEY ----\nComment: "a"\n${KEY}\n---- END SSH2 PUBLIC KEY ----`,
    ],
    ({ line, comment }) => `${line} ${comment}`,
  ],
])(
  'a %s is refused in our words, or reads back as it was read',
  async (_name, schema, samples, write) => {
    for (const sample of samples) schema.parse(sample);
    await forAll(mangled(...samples), (text) => {
      const { data, error } = schema.safeParse(text);
      if (error) expect(error.issues[0].message).not.toMatch(/^(Invalid (input|string|key)|Too )/);
      else expect(schema.parse(write && data ? write(data) : data)).toEqual(data);
    });
  },
);

it.each([
  [pageAddressIn, 'https://example.com/a?utm_source=b&c'],
  [deployKeysUrl, 'git@github.com:acme/site.git'],
  [matchesBrowsers, 'Mozilla/5.0*Firefox'],
  [tokenIn, 'https://example.com/reset?token=abc'],
  [shownPath, 'site/caf%C3%A9.php'],
])('%o takes any text', (read, sample) =>
  forAll(mangled(sample), (text) => expect(() => read(text)).not.toThrow()),
);

it('an amount reads back as it is written', () =>
  forAll(fc.integer({ min: -1e11, max: 1e11 }), (cents) =>
    expect(centsIn(amountText(cents))).toBe(cents),
  ));

it("any answer of a server's makes an error with its status", () =>
  forAll(fc.record({ message: fc.jsonValue(), errors: fc.jsonValue() }), (body) =>
    expect(decodeError(422, body)).toMatchObject({ status: 422, message: expect.any(String) }),
  ));
