import { expect, it } from 'vitest';
import { withLogin } from '../../../../src/agent/overwrite/dotenv.ts';

const rewrite = (text, password = 'new') =>
  withLogin(text, (name) => (name === 'shop_db1' ? { name: 'copy_db2', password } : undefined));

it.each([
  [
    '\xef\xbb\xbfDB_NAME="shop_db1"\r\nexport DB_USER = shop_db1 # ours\r\nDB_PASS=\'a b\'\r\nX=\xff\r\n',
    '\xef\xbb\xbfDB_NAME=copy_db2\r\nexport DB_USER = copy_db2 # ours\r\nDB_PASS=new\r\nX=\xff\r\n',
  ],
  ['DB_PASSWORD=\nDB_DATABASE=shop_db1', 'DB_PASSWORD=new\nDB_DATABASE=copy_db2'],
  [
    'DATABASE_URL="mysql://shop_db1:a@b@localhost:3306/shop_db1?charset=utf8mb4"',
    "DATABASE_URL='mysql://copy_db2:new@localhost:3306/copy_db2?charset=utf8mb4'",
  ],
])('changes the login, and nothing else, in %j', (before, after) => {
  expect(rewrite(before)).toBe(after);
});

it.each([
  'DB_DATABASE=database/app.sqlite\nDB_PASSWORD=old',
  'DB_DATABASE=other_db9\nDB_PASSWORD=old',
  '# DB_DATABASE=shop_db1\nDB_PASSWORD=old',
  'NOTE="a\nDB_DATABASE=shop_db1\n"\nDB_PASSWORD=old',
])('leaves %j as it is', (text) => expect(rewrite(text)).toBe(text));

it.each([
  ['a $b#"', `'a $b#"'`],
  [`it's $b\\"`, String.raw`"it's \$b\\\""`],
  ['blå', "'bl\xc3\xa5'"],
])('quotes the password %j', (password, written) => {
  expect(rewrite('DB_NAME=shop_db1\nDB_PASS=old', password)).toBe(
    `DB_NAME=copy_db2\nDB_PASS=${written}`,
  );
});
