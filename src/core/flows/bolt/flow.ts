import { findById } from '../../actions/find.ts';
import { JobFailedError, pendingText, unfinishedText } from '../../actions/perform.ts';
import { newSiteFacts } from '../../actions/wordpress.ts';
import { boltsApi } from '../../api/bolts.ts';
import { catalogueApi } from '../../api/catalogue.ts';
import { hasStatus, invalid } from '../../api/errors.ts';
import { invoicesApi } from '../../api/invoices.ts';
import { hasEnded, jobsApi } from '../../api/jobs.ts';
import { serversApi } from '../../api/servers.ts';
import { subscriptionsApi } from '../../api/subscriptions.ts';
import type { Client } from '../../client/client.ts';
import { watchJob } from '../../client/jobs.ts';
import { checkoutText } from '../../rules/billing.ts';
import { SECOND } from '../../rules/dates.ts';
import { freeLimitText } from '../../rules/plan-texts.ts';
import type { EffectContext, Flow } from '../flow.ts';
import { boltDraft, type BoltEffect, type BoltEvent, type BoltWizardState } from './state.ts';
import { boltInput } from './steps.ts';
import { boltTransition } from './transition.ts';

type Effect = (state: BoltWizardState, context: EffectContext<BoltEvent>) => Promise<BoltEvent>;

const load: Effect = async ({ boltId }, { client }) => {
  const [plans, locations, cms, dedicated] = await Promise.all([
    client.call(catalogueApi.plans, {}),
    client.call(catalogueApi.locations, {}),
    client.call(catalogueApi.cms, {}),
    client.call(serversApi.dedicated, { perPage: 1 }),
  ]);
  const [made] = await findById(`${boltId}`, (id) => client.call(boltsApi.show, { boltId: id }));
  const boltIsGone =
    boltId !== undefined && (!made || ['archived', 'deleting'].includes(made.status));
  return {
    type: 'loaded',
    offers: { plans, locations, cms, hasDedicated: dedicated.rows.length > 0 },
    boltIsGone,
  };
};

const check: Effect = async (state, { client }) => {
  const { name, customerId } = boltInput(state);
  const { address } = await client.call(boltsApi.validate, { name, customerId });
  return { type: 'checked', address };
};

/** Said where the plan is chosen, and not only after the last question. Staff may go beyond the limit. */
const checkFreeLimit: Effect = async (_state, { client }) => {
  const free = client.asStaff ? undefined : await client.call(boltsApi.checkTrials, {});
  if (free?.limit_reached) throw invalid({ plan: freeLimitText(free.limit) });
  return { type: 'planChecked' };
};

/** Credit may cover it at once. */
async function order(state: BoltWizardState, client: Client): Promise<BoltEvent> {
  const { id: invoiceId, ...made } = await client.call(subscriptionsApi.checkout, boltInput(state));
  const checkout = await client.call(
    made.status === 'open' ? invoicesApi.pay : invoicesApi.checkout,
    { invoiceId },
  );
  return { type: 'ordered', checkout };
}

/** The server makes the Bolt when it is paid for, whether or not anyone is still watching. */
const awaitPayment: Effect = async ({ checkout }, { client, clock, signal }) => {
  for (;;) {
    const latest = await client.call(invoicesApi.checkout, { invoiceId: checkout?.id ?? 0 });
    if (latest.status === 'complete') return { type: 'paid' };
    if (signal.aborted || latest.status === 'failed' || latest.status === 'canceled')
      throw new Error(checkoutText(latest));
    await clock.sleep(2 * SECOND, signal);
  }
};

const create: Effect = async (state, { client }) => {
  const reply = await client.send(boltsApi.create, boltInput(state)).catch((error: unknown) => {
    if (!hasStatus(error, 402)) throw error;
  });
  if (!reply) return order(state, client);
  const { data: bolt, jobId, pending } = reply;
  const siteId = bolt.environments[0]?.id;
  return { type: 'created', created: { boltId: bolt.id, siteId, jobId, pending } };
};

const finish: Effect = async ({ created }, { client, clock, signal, emit }) => {
  if (created?.jobId !== undefined) {
    const job = await watchJob(client, created.jobId, {
      clock,
      signal,
      onProgress: (latest) => emit({ type: 'progress', job: latest }),
    });
    // Nobody is looking after an abort, so the password's one showing must not be used up.
    if (!hasEnded(job) || signal.aborted) {
      return { type: 'finished', facts: [], pending: unfinishedText(job) };
    }
    if (job.status !== 'completed') throw new JobFailedError(job);
  } else if (created?.pending) {
    return { type: 'finished', facts: [], pending: pendingText(created.pending) };
  }
  const facts = created?.siteId === undefined ? [] : await newSiteFacts(client, created.siteId);
  return { type: 'finished', facts };
};

const retryJob: Effect = async (state, context) => {
  if (state.job) await context.client.call(jobsApi.retry, { jobId: state.job.id });
  return finish(state, context);
};

function restore(draft: unknown): BoltWizardState | undefined {
  const saved = boltDraft.safeParse(draft).data;
  return saved && { ...saved, busy: false, errors: {}, facts: [] };
}

export const boltFlow: Flow<BoltWizardState, BoltEvent, BoltEffect> = {
  id: 'bolt',
  start: (key) => ({ ...boltDraft.parse({ key, step: 'url' }), busy: true, errors: {}, facts: [] }),
  restore,
  toDraft: ({ key, step, answers, boltId, created }) =>
    step === 'done' ? undefined : { key, step, answers, boltId: created?.boltId ?? boltId },
  opened: { type: 'opened' },
  failed: (error) => ({ type: 'failed', error }),
  transition: boltTransition,
  effects: { load, check, checkFreeLimit, create, awaitPayment, finish, retryJob },
  async withdraw({ checkout }, client) {
    if (checkout?.status === 'open')
      await client.call(invoicesApi.withdraw, { invoiceId: checkout.id });
  },
  kept: ({ step, answers, checkout }) =>
    step === 'finalizing' && checkout?.status !== 'open'
      ? `The Bolt ${answers.name.trim()}`
      : undefined,
};
