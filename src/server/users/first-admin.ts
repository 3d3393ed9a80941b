import { issueSignInLink, startSession } from '../auth/credentials.ts';
import { randomPassword } from '../secrets.ts';
import type { Services } from '../services.ts';
import { createUser } from './accounts.ts';

export interface FirstAdmin {
  readonly email: string;
  /** Absent when the operator chose it. */
  readonly password?: string;
  readonly linkToken: string;
  readonly sessionToken: string;
}

/** Gives nothing if the installation already has users. */
export async function createFirstAdmin(services: Services): Promise<FirstAdmin | undefined> {
  const { db, settings } = services;
  if (await db.selectFrom('users').select('id').limit(1).executeTakeFirst()) return undefined;
  const { adminEmail: email, adminPassword } = settings;
  const password = adminPassword ?? randomPassword();
  const { id } = await createUser(services, { email, password, name: 'Admin', role: 'admin' });
  return {
    email,
    password: adminPassword ? undefined : password,
    linkToken: await issueSignInLink(services, id),
    sessionToken: await startSession(services, id),
  };
}
