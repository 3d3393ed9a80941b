import type { Insertable } from 'kysely';
import { DAY, MINUTE } from '../../core/rules/dates.ts';
import { nameKey } from '../../core/rules/text.ts';
import type { RowOf, Tables } from '../db/schema.ts';
import { randomToken, tokenHash } from '../secrets.ts';
import { timestamp, type Services } from '../services.ts';

export const SESSION_LIFETIME = 30 * DAY;
const LINK_LIFETIME = 864_000;
const PREFIXES = { session: 'bps', token: 'bpt', link: 'bpl' };

type Credential = RowOf<'credentials'>;
type NewCredential = Pick<Credential, 'kind' | 'user_id' | 'expires_at'> &
  Partial<Pick<Insertable<Tables['credentials']>, 'name' | 'read_only' | 'bolt_id' | 'site_id'>>;

/** Only the secret's hash is kept. */
export async function issueCredential(
  services: Services,
  { name = '', read_only = 0, ...values }: NewCredential,
): Promise<{ id: number; secret: string }> {
  const secret = randomToken(PREFIXES[values.kind]);
  const { id } = await services.db
    .insertInto('credentials')
    .values({
      ...values,
      name,
      name_key: nameKey(name),
      read_only,
      hash: tokenHash(secret),
      created_at: timestamp(services),
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  return { id, secret };
}

export async function startSession(services: Services, user_id: number): Promise<string> {
  const expires_at = timestamp(services, SESSION_LIFETIME);
  return (await issueCredential(services, { kind: 'session', user_id, expires_at })).secret;
}

export async function issueSignInLink(services: Services, user_id: number): Promise<string> {
  const expires_at = timestamp(services, LINK_LIFETIME);
  return (await issueCredential(services, { kind: 'link', user_id, expires_at })).secret;
}

/** Gives the link's user. Deleting is the check, so of two uses at once only one succeeds. */
export async function useSignInLink(
  services: Services,
  secret: string,
): Promise<number | undefined> {
  const link = await services.db
    .deleteFrom('credentials')
    .where('hash', '=', tokenHash(secret))
    .where('kind', '=', 'link')
    .where('expires_at', '>', timestamp(services))
    .returning('user_id')
    .executeTakeFirst();
  return link?.user_id;
}

export async function findCredential(
  services: Services,
  secret: string,
): Promise<Credential | undefined> {
  const { db } = services;
  const credential = await db
    .selectFrom('credentials')
    .selectAll()
    .where('hash', '=', tokenHash(secret))
    .where('kind', '!=', 'link')
    .where('expires_at', '>', timestamp(services))
    .executeTakeFirst();
  // Noted at most once a minute, so that reading seldom writes, and a full disk stops no reader.
  if (credential && (credential.last_used_at ?? '') < timestamp(services, -MINUTE)) {
    const noted = db.updateTable('credentials').set({ last_used_at: timestamp(services) });
    await noted
      .where('id', '=', credential.id)
      .execute()
      .catch(() => undefined);
  }
  return credential;
}
