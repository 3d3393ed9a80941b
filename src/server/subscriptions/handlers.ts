import { conflict } from '../../core/api/errors.ts';
import { subscriptionsApi, type Subscription } from '../../core/api/subscriptions.ts';
import { DAY, formatDate } from '../../core/rules/dates.ts';
import { exceeds } from '../../core/rules/plans.ts';
import { countOf } from '../../core/rules/text.ts';
import { formatLimit, formatStorage } from '../../core/rules/units.ts';
import { addonsOfBolts } from '../addons/queries.ts';
import { holdBooks, inBooks, type Books } from '../billing/books.ts';
import { showCheckout } from '../billing/present.ts';
import { planPriceIn } from '../billing/prices.ts';
import { deliver, orderBolt } from '../billing/purchases.ts';
import { allowancesWith, useOf } from '../bolts/allowances.ts';
import { scheduleDeletion, withCalledBolt } from '../bolts/archive.ts';
import { siteIdsOf } from '../bolts/delete-job.ts';
import { boltHandlers } from '../bolts/handlers.ts';
import { allPlans, termsText } from '../catalogue/plans.ts';
import { changeAllForGood } from '../desired/changes.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { rowsSince, sumOf } from '../statistics/figures.ts';
import { changeFor, contractChange, quoteOf } from './changes.ts';
import { book, stateToChange } from './lifecycle.ts';
import { showSubscription } from './present.ts';
import type { Step } from './proration.ts';
import { loadState, specsOfBolt, type SubscriptionState } from './state.ts';

/** A plan should have a quarter more room than is in use, so that the first warning is not due at once. */
const HEADROOM = 1.25;

/** Books the change, and then has the machine follow the new limits. */
function change(
  call: Call<'bolt'>,
  stepOf: (books: Call<'bolt'> & Books, state: SubscriptionState) => Promise<Step> | Step,
): Promise<Subscription> {
  return withCalledBolt(call, async ({ id }) => {
    let invoiceId: number | undefined;
    call.meta.pending = await changeAllForGood(call, async (trx) => {
      const books = { ...call, ...(await holdBooks(call, trx)) };
      const before = await stateToChange(books, id);
      const step = await stepOf(books, before);
      invoiceId = await book(books, step);
      return step.state.deal === before.deal ? [] : specsOfBolt(id, await siteIdsOf(trx, id));
    });
    return showSubscription(call, id, invoiceId);
  });
}

export const subscriptionHandlers: Handlers<typeof subscriptionsApi> = {
  show: ({ boltId }, call) => showSubscription(call, boltId),

  preview: (input, call) =>
    inBooks(call, async (books) =>
      quoteOf(
        await changeFor({ ...call, ...books }, await stateToChange(books, input.boltId), input),
      ),
    ),

  update: (input, call) => change(call, (books, state) => changeFor(books, state, input)),
  quota: (input, call) => change(call, (books, state) => changeFor(books, state, input)),
  contract: (input, call) => change(call, (books, state) => contractChange(books, state, input)),

  withdraw: (_input, call) =>
    change(call, (_books, state) => {
      if (!state.scheduled) throw conflict('No change is scheduled.');
      return { state: { ...state, scheduled: null }, lines: [] };
    }),

  async cancel({ boltId }, call) {
    await withCalledBolt(call, (bolt) => scheduleDeletion(call, bolt));
    return showSubscription(call, boltId);
  },

  async restore(input, call) {
    await boltHandlers.restore(input, call);
    return showSubscription(call, input.boltId);
  },

  async checkout(input, call) {
    const invoiceId = await orderBolt(call, input);
    await deliver(call, invoiceId);
    return showCheckout(call, invoiceId);
  },

  async suggest({ boltId }, call) {
    const { db, target: bolt } = call;
    const { sites, storage } = await useOf(call, bolt);
    const requests = sumOf(
      await rowsSince(db, boltId, null, formatDate(call.clock.now() - 29 * DAY)),
      'dynamic',
    );
    const addons = (await addonsOfBolts(db, [boltId]))(boltId);
    const { currency } = await loadState(call, boltId);
    const plan = (await allPlans(call))
      .filter(
        (offer) =>
          !offer.retired &&
          planPriceIn(offer, currency) !== undefined &&
          (offer.dedicated || !bolt.dedicated),
      )
      .sort((a, b) => (planPriceIn(a, currency) ?? 0) - (planPriceIn(b, currency) ?? 0))
      .find((offer) => {
        const allowed = allowancesWith({ ...bolt, plan_terms: termsText(offer) }, addons);
        return (
          !exceeds(sites, allowed.sites) &&
          !exceeds(storage * HEADROOM, allowed.storage) &&
          !exceeds(requests * HEADROOM, allowed.requests)
        );
      });
    const use = `${countOf(sites, 'site')}, ${formatStorage(storage)} and ${formatLimit(requests)} dynamic requests in 30 days`;
    const text = plan
      ? `${plan.name} suits ${use}.`
      : `No plan has room for ${use}. Contact support.`;
    return { plan: plan?.id ?? null, text, sites, storage, dynamicRequests: requests };
  },
};
