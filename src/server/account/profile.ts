import { sql } from 'kysely';
import { type Customer, type Profile } from '../../core/api/account.ts';
import { formatDateTime } from '../../core/rules/dates.ts';
import { splitName } from '../../core/rules/names.ts';
import { nameKey } from '../../core/rules/text.ts';
import { isMfaRequired } from '../auth/mfa-required.ts';
import { IS_OWED } from '../billing/books.ts';
import { getPayer } from '../billing/payer.ts';
import { countRows } from '../db/lists.ts';
import type { Db, RowOf } from '../db/schema.ts';
import type { Call } from '../http/handler.ts';
import { mailTo } from '../mail/outbox.ts';
import type { Services } from '../services.ts';
import { getUser, updateUser } from '../users/accounts.ts';
import { detailsOf, type Details } from './details.ts';

export function picturePath({ picture_key }: RowOf<'users'>): string | null {
  return picture_key && `/v1/pictures/${picture_key}`;
}

export async function showProfile(call: Call<'account'>): Promise<Profile> {
  const { db } = call;
  const user = await getUser(db, call.caller.actsAs.id);
  const codes = await db
    .selectFrom('recovery_codes')
    .select('id')
    .where('user_id', '=', user.id)
    .execute();
  const bolts = await db
    .selectFrom('bolts')
    .select(sql`count(*)`.as('count'))
    .where('customer_id', '=', user.customer_id)
    .executeTakeFirst();
  const { first, rest } = splitName(user.name);
  return {
    ...user,
    firstname: first,
    lastname: rest,
    picture: picturePath(user),
    mfa: user.totp_secret ? 'on' : 'off',
    mfaPending: user.totp_pending !== null,
    mfaRequired: isMfaRequired(call, user),
    recoveryCodesLeft: codes.length,
    boltCount: Number(bolts?.count),
    unpaidInvoices: call.settings.billing
      ? await countRows(
          db.selectFrom('invoices').where('customer_id', '=', user.customer_id).where(IS_OWED),
        )
      : 0,
  };
}

function getCustomer(db: Db, id: number): Promise<RowOf<'customers'>> {
  return db.selectFrom('customers').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
}

export async function showCustomer(call: Call<'account'>): Promise<Customer> {
  const { db, caller, settings } = call;
  const row = await getCustomer(db, caller.actsAs.customer_id);
  return {
    ...detailsOf(row),
    id: row.id,
    name: row.name,
    accountType: row.account_type ?? 'personal',
    currency: row.currency ?? settings.currency,
    use_checkout: (await getPayer(call, row.id)).paysFirst,
  };
}

/** A customer is named by its company, or else by its user. */
export async function changeCustomer(
  db: Db,
  user: RowOf<'users'>,
  { accountType, ...given }: Details,
  currency?: string,
): Promise<void> {
  const row = await getCustomer(db, user.customer_id);
  const details = { ...detailsOf(row), ...(JSON.parse(JSON.stringify(given)) as Details) };
  const name = row.is_provider ? row.name : details.company || user.name;
  await db
    .updateTable('customers')
    .set({ name, account_type: accountType, currency, details: JSON.stringify(details) })
    .where('id', '=', row.id)
    .execute();
  if (!row.is_provider) await updateUser(db, user.id, { company_key: nameKey(details.company) });
}

export function warnOfChange(services: Services, email: string, subject: string): Promise<void> {
  const advice = 'If this was not you, reset your password at once and contact support.';
  return mailTo(services, email, {
    subject,
    paragraphs: [`${subject}, as of ${formatDateTime(services.clock.now())} UTC.`, advice],
  });
}
