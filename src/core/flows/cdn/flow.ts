import { whyNoOrder } from '../../actions/cdn.ts';
import { domainSubject } from '../../actions/domains.ts';
import { asId, findById } from '../../actions/find.ts';
import { cdnApi, type CdnOrder } from '../../api/cdn.ts';
import type { Domain } from '../../api/domains.ts';
import { ApiError } from '../../api/errors.ts';
import type { Client } from '../../client/client.ts';
import { errorText } from '../../client/error-text.ts';
import { SECOND } from '../../rules/dates.ts';
import { begin, settle, type EffectContext, type Flow, type Move } from '../flow.ts';
import {
  cdnDraft,
  isChosen,
  whyNotChoosable,
  type CdnEffect,
  type CdnEvent,
  type CdnWizardState as State,
} from './state.ts';

type CdnMove = Move<State, CdnEffect>;
type Effect = (state: State, context: EffectContext<CdnEvent>) => Promise<CdnEvent>;

function withOrder(state: State, order: CdnOrder): State {
  return { ...state, order, orderId: order.id, step: order.success ? 'finished' : 'validation' };
}

/** Watching does not make the wizard busy: the person acts on what it shows. */
function watching(state: State, order: CdnOrder): CdnMove {
  return { ...settle(withOrder(state, order), {}), effect: order.success ? undefined : 'watch' };
}

function next(state: State): CdnMove {
  if (state.step === 'customer') {
    return settle(
      state,
      asId(state.customerId)
        ? { step: 'domains' }
        : { errors: { customerId: 'Please select customer' } },
    );
  }
  return state.step === 'domains' && state.chosen.length > 0 ? begin(state, 'create') : { state };
}

function toggle(state: State, domain: Domain): CdnMove {
  const failure = whyNotChoosable(state, domain);
  if (failure) return settle(state, { failure });
  const others = state.chosen.filter(({ id }) => id !== domain.id);
  return settle(state, { chosen: isChosen(state, domain) ? others : [...others, domain] });
}

/** What the person does. Nothing is taken while an effect is under way, or outside its step. */
function act(state: State, event: CdnEvent): CdnMove | false {
  const { step } = state;
  switch (event.type) {
    case 'answer':
      return step === 'customer' && settle(state, { customerId: event.customerId, chosen: [] });
    case 'toggle':
      return step === 'domains' && toggle(state, event.domain);
    case 'next':
      return next(state);
    case 'back':
      return step === 'domains' && state.customerId !== '' && settle(state, { step: 'customer' });
    case 'retry':
      return begin(state, state.order ? 'retry' : 'resume');
    default:
      return false;
  }
}

function transition(state: State, event: CdnEvent): CdnMove {
  switch (event.type) {
    case 'opened':
      return begin(state, 'resume');
    case 'resumed':
      return event.found.order
        ? watching({ ...state, ...event.found }, event.found.order)
        : settle(state, event.found);
    case 'created':
      return watching(state, event.order);
    case 'retried':
      return settle(withOrder(state, event.order), {});
    case 'progress':
      return { state: state.step === 'finished' ? state : withOrder(state, event.order) };
    case 'failed':
      return settle(state, { failure: errorText(event.error) });
    default:
      return (!state.busy && act(state, event)) || { state };
  }
}

async function findOrder(
  client: Client,
  id: number | null | undefined,
): Promise<CdnOrder | undefined> {
  return (await findById(`${id}`, (orderId) => client.call(cdnApi.show, { orderId })))[0];
}

/** The server is the truth: an order may have been placed or deleted since the draft was saved. */
async function resumed(state: State, client: Client, domainId?: number): Promise<Partial<State>> {
  const [domain] = domainId ? await domainSubject.find(client, `${domainId}`, {}) : [];
  const order = await findOrder(client, domain?.cdn.orderId ?? state.orderId);
  const provider = (await client.call(cdnApi.offers, {}))[0]?.provider;
  if (order) return { order, provider };
  const ids = [...new Set([...state.chosen.map(({ id }) => id), ...(domain ? [domain.id] : [])])];
  const found = await Promise.all(ids.map((id) => domainSubject.find(client, `${id}`, {})));
  const customerId = client.asStaff ? `${domain?.customerId ?? state.customerId}` : '';
  const asksCustomer = client.asStaff && !domain && state.step === 'customer';
  const chosen = found.flat().filter((each) => !whyNoOrder(each));
  return {
    provider,
    customerId,
    chosen,
    orderId: undefined,
    step: asksCustomer ? 'customer' : 'domains',
  };
}

const create: Effect = async ({ key, customerId, chosen }, { client }) => ({
  type: 'created',
  order: await client.call(cdnApi.create, {
    customerId: customerId || undefined,
    domainIds: chosen.map(({ id }) => id),
    requestKey: key,
  }),
});

/** The server resumes an order by itself at each `retry_at`, so looking is all there is to do. */
const watch: Effect = async ({ orderId = 0, order: known }, { client, clock, signal, emit }) => {
  for (let order = known as CdnOrder; ;) {
    await clock.sleep(order.status === 'in_progress' ? SECOND / 2 : 2 * SECOND, signal);
    if (order.success || signal.aborted) return { type: 'progress', order };
    // A wait for DNS is long, and outlasts a restart of the server.
    order = await client.call(cdnApi.show, { orderId }).catch((error: unknown) => {
      if (error instanceof ApiError && error.status < 500) throw error;
      return order;
    });
    emit({ type: 'progress', order });
  }
};

const retry: Effect = async ({ orderId = 0 }, { client }) => {
  await client.call(cdnApi.resume, { orderId });
  return { type: 'retried', order: await client.call(cdnApi.show, { orderId }) };
};

function isWithdrawable(order: CdnOrder | undefined): order is CdnOrder {
  return order?.type === 'sbcdn' && !order.entries.some(({ enabled }) => enabled);
}

/** With a domain, the wizard goes on with that domain's order, or starts with it chosen. */
export function cdnFlow(domainId?: number): Flow<State, CdnEvent, CdnEffect> {
  const restore = (draft: unknown): State | undefined => {
    const saved = cdnDraft.safeParse(draft).data;
    return saved && { ...saved, busy: 'resume', errors: {} };
  };
  return {
    id: domainId ? `cdn-${domainId}` : 'cdn',
    start: (key) => restore({ key, step: 'customer' }) as State,
    restore,
    toDraft: (state) => (state.step === 'finished' ? undefined : cdnDraft.parse(state)),
    opened: { type: 'opened' },
    failed: (error) => ({ type: 'failed', error }),
    transition,
    effects: {
      resume: async (state, { client }) => ({
        type: 'resumed',
        found: await resumed(state, client, domainId),
      }),
      create,
      watch,
      retry,
    },
    async withdraw({ orderId }, client) {
      const order = await findOrder(client, orderId);
      if (isWithdrawable(order)) await client.call(cdnApi.delete, { orderId: order.id });
    },
    kept: (state) => (state.order && !isWithdrawable(state.order) ? 'The order' : undefined),
  };
}
