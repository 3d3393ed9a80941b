import type { Expression, ExpressionBuilder, Insertable, SqlBool } from 'kysely';
import { DAY, MINUTE } from '../../core/rules/dates.ts';
import { nameKey } from '../../core/rules/text.ts';
import type { Db, RowOf, Tables } from '../db/schema.ts';
import { randomToken, tokenHash } from '../secrets.ts';
import { timestamp, type Services } from '../services.ts';

export const SESSION_LIFETIME = 30 * DAY;
const LINK_LIFETIME = 864_000;
const PREFIXES = {
  session: 'bps',
  token: 'bpt',
  link: 'bpl',
  mfa: 'bpm',
  reset: 'bpr',
  email: 'bpe',
};

type Credential = RowOf<'credentials'>;
/** These open no session by themselves. */
type OneTime = Exclude<Credential['kind'], 'session' | 'token'>;
type NewCredential = Pick<Credential, 'kind' | 'user_id' | 'expires_at'> &
  Partial<
    Pick<Insertable<Tables['credentials']>, 'name' | 'read_only' | 'bolt_id' | 'site_id' | 'ip'>
  >;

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

export async function startSession(
  services: Services,
  user_id: number,
  from?: { name: string; ip: string },
): Promise<string> {
  const expires_at = timestamp(services, SESSION_LIFETIME);
  return (await issueCredential(services, { kind: 'session', user_id, expires_at, ...from }))
    .secret;
}

/** Ends all but the user's API tokens and the credential that is `kept`. */
export async function endSessions(db: Db, userId: number, kept = 0): Promise<void> {
  await db
    .deleteFrom('credentials')
    .where('user_id', '=', userId)
    .where('kind', '!=', 'token')
    .where('id', '!=', kept)
    .execute();
}

export async function issueOneTime(
  services: Services,
  kind: OneTime,
  user_id: number,
  lifetime: number,
  name?: string,
): Promise<string> {
  return (
    await issueCredential(services, {
      kind,
      user_id,
      name,
      expires_at: timestamp(services, lifetime),
    })
  ).secret;
}

export function issueSignInLink(services: Services, userId: number): Promise<string> {
  return issueOneTime(services, 'link', userId, LINK_LIFETIME);
}

function isUsable(services: Services, secret: string, kinds: readonly Credential['kind'][]) {
  return ({ eb, and }: ExpressionBuilder<Tables, 'credentials'>): Expression<SqlBool> =>
    and([
      eb('hash', '=', tokenHash(secret)),
      eb('kind', 'in', kinds),
      eb('expires_at', '>', timestamp(services)),
    ]);
}

export function findOneTime(
  services: Services,
  kind: OneTime,
  secret: string,
): Promise<Credential | undefined> {
  return services.db
    .selectFrom('credentials')
    .selectAll()
    .where(isUsable(services, secret, [kind]))
    .executeTakeFirst();
}

/** Deleting is the check, so of two uses at once only one succeeds. */
export function useOneTime(
  services: Services,
  kind: OneTime,
  secret: string,
): Promise<Credential | undefined> {
  return services.db
    .deleteFrom('credentials')
    .where(isUsable(services, secret, [kind]))
    .returningAll()
    .executeTakeFirst();
}

export async function findCredential(
  services: Services,
  secret: string,
): Promise<Credential | undefined> {
  const { db } = services;
  const credential = await db
    .selectFrom('credentials')
    .selectAll()
    .where(isUsable(services, secret, ['session', 'token']))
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
