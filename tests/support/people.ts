import { usersApi } from '../../src/core/api/users.ts';
import { openSession, requestToken } from '../../src/terminal/session.ts';

export const ADMIN = { email: 'admin@example.com', password: 'admin password 1' };
export const PASSWORD = 'a password to test with';

let count = 0;

/** A name that no other test in this file has. */
export function unique(prefix) {
  return `${prefix}-${String(++count).padStart(4, '0')}`;
}

export async function signIn(url, { email, password }) {
  const token = await requestToken(url, email, password);
  return { ...(await openSession({ url, token })), email, password, token };
}

export async function createUser({ url, admin }, role = 'customer', name = 'Test Person') {
  const account = { email: `${unique(role)}@example.com`, password: PASSWORD };
  const op = role === 'customer' ? usersApi.createCustomer : usersApi.createStaff;
  await admin.client.call(op, { ...account, name, role });
  return signIn(url, account);
}
