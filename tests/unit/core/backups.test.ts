import { expect, test } from 'vitest';
import { lastBackupTime } from '../../../src/core/rules/backups.ts';
import { restorePath } from '../../../src/core/rules/overwrite.ts';

test.each([
  ['wp-content/uploads', 'public/wp-content/uploads'],
  [' /wp-content//uploads/ ', 'public/wp-content/uploads'],
  ['./index.php', 'public/index.php'],
  ['public', 'public'],
  ['site/public/a b', 'public/a b'],
  ['site/logo.png', 'public/site/logo.png'],
  ['~/site/private/.env', 'private/.env'],
  ['/cust/0/shop_1/shop_2/site/public/a', 'public/a'],
  ['/cust/0/shop_1/shop_2/home/site/b', 'b'],
  ['/kunder/shop_1/shop_2/public/a', 'public/a'],
])('the path %s is %s', (typed, path) => expect(restorePath.parse(typed)).toBe(path));

test.each(['', '/', '..', 'a/../../b', '~/notes', '~/site', 'a\nb'])(
  'the path %j is refused',
  (typed) => expect(restorePath.safeParse(typed).success).toBe(false),
);

test.each([
  ['02:00', '2027-03-01T02:00:00Z', '2027-03-01T02:00:00.000Z'],
  ['02:00', '2027-03-01T01:59:59Z', '2027-02-28T02:00:00.000Z'],
  ['3:30', '2027-03-01T23:00:00Z', '2027-03-01T03:30:00.000Z'],
  ['off', '2027-03-01T23:00:00Z', undefined],
])('backups at %s were, at %s, last due at %s', (time, now, due) =>
  expect(lastBackupTime(time, Date.parse(now))).toBe(due),
);
