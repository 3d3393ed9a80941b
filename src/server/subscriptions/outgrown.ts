import { ApiError } from '../../core/api/errors.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import type { Books } from '../billing/books.ts';
import { mailOwner } from '../mail/outbox.ts';
import { refuseIfTooSmall } from './changes.ts';
import { nextTerm, type Step } from './proration.ts';
import type { SubscriptionState } from './state.ts';

/** A downgrade is checked again when it is to apply, since the Bolt may have grown while it waited. */
export async function whyOutgrown(
  books: Books,
  state: SubscriptionState,
): Promise<string | undefined> {
  if (!state.scheduled) return undefined;
  try {
    await refuseIfTooSmall(books, 'plan', state, { ...state.deal, ...state.scheduled });
    return undefined;
  } catch (error) {
    if (error instanceof ApiError) return error.message;
    throw error;
  }
}

/** An outgrown downgrade waits a month at a time, so that nobody is held to another year. */
export async function termFrom(
  books: Books,
  state: SubscriptionState,
  start: string,
): Promise<Step> {
  const why = await whyOutgrown(books, state);
  if (!why) return nextTerm(state, start);
  const { bolt, deal } = state;
  await mailOwner(books, bolt.customer_id, {
    subject: `The scheduled change of ${bolt.name} has to wait`,
    paragraphs: [why, 'It stays as it is for a month, and changes then if it has room.'],
    path: webPaths.plan(bolt.id),
  });
  const step = nextTerm({ ...state, scheduled: { period: 'month' } }, start);
  const scheduled = { ...(deal.period === 'year' && { period: deal.period }), ...state.scheduled };
  return { ...step, state: { ...step.state, scheduled } };
}
