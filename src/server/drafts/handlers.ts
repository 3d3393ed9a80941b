import type { draftsApi } from '../../core/api/drafts.ts';
import { invalid } from '../../core/api/errors.ts';
import type { JsonObject } from '../../core/client/envelope.ts';
import type { Handlers } from '../http/handler.ts';

const DRAFT_LIMIT = 64 * 1024;

export const draftHandlers: Handlers<typeof draftsApi> = {
  async show({ flow }, { db, caller }) {
    const draft = await db
      .selectFrom('drafts')
      .select('state')
      .where('user_id', '=', caller.actor.id)
      .where('flow', '=', flow)
      .executeTakeFirst();
    return { state: draft ? (JSON.parse(draft.state) as JsonObject) : null };
  },

  async save(input, { db, caller }) {
    const state = JSON.stringify(input.state);
    if (Buffer.byteLength(state) > DRAFT_LIMIT)
      throw invalid({ state: 'A draft cannot be larger than 64 kB.' });
    await db
      .insertInto('drafts')
      .values({ user_id: caller.actor.id, flow: input.flow, state })
      .onConflict((saved) => saved.columns(['user_id', 'flow']).doUpdateSet({ state }))
      .execute();
  },

  async discard({ flow }, { db, caller }) {
    const own = db.deleteFrom('drafts').where('user_id', '=', caller.actor.id);
    await own.where('flow', '=', flow).execute();
  },
};
