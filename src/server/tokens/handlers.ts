import { hasStatus, invalid, notFound } from '../../core/api/errors.ts';
import type { Token, tokensApi } from '../../core/api/tokens.ts';
import { DAY } from '../../core/rules/dates.ts';
import { reach } from '../access/authorize.ts';
import { issueCredential } from '../auth/credentials.ts';
import { contains, pageOf } from '../db/lists.ts';
import { asFlag, type RowOf } from '../db/schema.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { timestamp } from '../services.ts';

type TokenRow = RowOf<'credentials'> & { bolt_name: string | null; site_title: string | null };

function ownTokens({ db, caller }: Call<'account'>) {
  return db
    .selectFrom('credentials')
    .leftJoin('bolts', 'bolts.id', 'credentials.bolt_id')
    .leftJoin('sites', 'sites.id', 'credentials.site_id')
    .selectAll('credentials')
    .select(['bolts.name as bolt_name', 'sites.title as site_title'])
    .where('kind', '=', 'token')
    .where('user_id', '=', caller.actor.id);
}

function limitOf(row: TokenRow): string | null {
  if (row.site_id !== null) return `site ${row.site_title ?? '(deleted)'}`;
  return row.bolt_id === null ? null : `Bolt ${row.bolt_name ?? '(deleted)'}`;
}

function present(row: TokenRow): Token {
  return {
    id: row.id,
    name: row.name,
    readOnly: row.read_only === 1,
    boltId: row.bolt_id,
    siteId: row.site_id,
    limitedTo: limitOf(row),
    createdAt: row.created_at,
    expiresAt: row.expires_at,
    lastUsedAt: row.last_used_at,
  };
}

/** A token for a site also names that site's Bolt. */
async function limitedBolt(
  { db, caller }: Call<'account'>,
  { boltId, siteId }: { boltId?: number; siteId?: number },
): Promise<number | undefined> {
  const onField = (field: string) => (error: unknown) => {
    throw hasStatus(error, 404) ? invalid({ [field]: error.message }) : error;
  };
  if (boltId) await reach.bolt(db, caller, boltId).catch(onField('boltId'));
  if (!siteId) return boltId;
  const { target: site } = await reach.site(db, caller, siteId).catch(onField('siteId'));
  if (boltId && boltId !== site.bolt_id) throw invalid({ siteId: 'The site is not in that Bolt.' });
  return site.bolt_id;
}

export const tokenHandlers: Handlers<typeof tokensApi> = {
  list(input, call) {
    const matching = ownTokens(call).where(contains(input.q, 'credentials.name_key'));
    return pageOf(matching.orderBy('credentials.id', 'desc'), input, (rows) => rows.map(present));
  },

  async create(input, call) {
    const { actor, credential } = call.caller;
    const wanted = timestamp(call, input.days * DAY);
    // A token cannot make one that outlives it.
    const capped = credential.kind === 'token' && credential.expires_at < wanted;
    const { id, secret } = await issueCredential(call, {
      kind: 'token',
      user_id: actor.id,
      name: input.name,
      read_only: asFlag(input.readOnly),
      bolt_id: await limitedBolt(call, input),
      site_id: input.siteId,
      expires_at: capped ? credential.expires_at : wanted,
    });
    const row = await ownTokens(call).where('credentials.id', '=', id).executeTakeFirstOrThrow();
    return { ...present(row), token: secret };
  },

  async revoke({ tokenId }, { db, caller }) {
    const revoked = await db
      .deleteFrom('credentials')
      .where('id', '=', tokenId)
      .where('kind', '=', 'token')
      .where('user_id', '=', caller.actor.id)
      .returning('id')
      .executeTakeFirst();
    if (!revoked) throw notFound('Token');
  },
};
