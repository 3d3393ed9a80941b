import { hasStatus, invalid, notFound } from '../../core/api/errors.ts';
import type { tokensApi } from '../../core/api/tokens.ts';
import { DAY } from '../../core/rules/dates.ts';
import { reach } from '../access/authorize.ts';
import { issueCredential } from '../auth/credentials.ts';
import { contains, pageOf } from '../db/lists.ts';
import { asFlag } from '../db/schema.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { timestamp } from '../services.ts';
import { presentToken, selectTokens } from './queries.ts';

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
    const matching = selectTokens(call.db, call.caller.actor.id).where(
      contains(input.q, 'credentials.name_key'),
    );
    return pageOf(matching.orderBy('credentials.id', 'desc'), input, (rows) =>
      rows.map(presentToken),
    );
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
    const row = await selectTokens(call.db, call.caller.actor.id)
      .where('credentials.id', '=', id)
      .executeTakeFirstOrThrow();
    return { ...presentToken(row), token: secret };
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
