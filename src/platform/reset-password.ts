import { existsSync } from 'node:fs';
import * as z from 'zod';
import { parseInput } from '../core/api/inputs.ts';
import { emailAddress, newPassword } from '../core/rules/names.ts';
import { identities } from '../host/identities.ts';
import { checkSchema } from '../server/db/migrate.ts';
import { openDatabase } from '../server/db/open.ts';
import { resetStaffPassword } from '../server/users/reset-password.ts';
import { createLog } from '../system/log.ts';
import type { Io } from '../terminal/io.ts';
import type { Given } from '../terminal/joined.ts';
import { readSecret } from '../terminal/prompts.ts';
import { databaseOf } from './parts.ts';
import { becomeUser } from './privileges.ts';
import { loadSettings } from './settings.ts';

const input = z.object({ email: emailAddress, password: newPassword.optional() });

export async function resetPassword(given: Given, io: Io): Promise<number> {
  const settings = loadSettings(given, io.env);
  const chosen = given.passwordStdin ? await readSecret(io) : undefined;
  const { email, password } = parseInput(input, { email: given.email, password: chosen });
  if (!settings.databaseUrl && !existsSync(databaseOf(settings))) {
    throw new Error(
      `There is no database that you can read in ${settings.data}. Run this on the panel's machine, as its user, with its --data.`,
    );
  }
  const db = await openDatabase(databaseOf(settings), createLog('reset-password'));
  // Files that SQLite makes beside the database must belong to the server.
  becomeUser(identities(settings.uidBase).server);
  const set = await checkSchema(db)
    .then(() => resetStaffPassword(db, email, password))
    .finally(() => db.destroy());
  io.stderr.write(`The password of ${email} has been reset, and its sessions have ended.\n`);
  if (password === undefined) io.stdout.write(`${set}\n`);
  return 0;
}
