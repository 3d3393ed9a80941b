import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, UnreachableError } from '../../../src/core/api/errors.ts';
import { hasEnded, jobsApi } from '../../../src/core/api/jobs.ts';
import { MINUTE, SECOND } from '../../../src/core/rules/dates.ts';
import { waitUntil } from '../../../src/system/waiting.ts';

/** Longer than any job here takes, with every pause before a retry. */
export const PATIENCE = 3 * MINUTE;

function isLost(error) {
  return error instanceof UnreachableError || /^(ECONNRESET|UND_ERR_)/.test(error.code);
}

/** Callers that work side by side, each on its own hand of facts, until they are stopped. */
export class Clients {
  problems = [];
  tries = 0;

  constructor(victim, hands, random) {
    this.victim = victim;
    this.random = random.fork();
    this.running = hands.map((hand) => this.work(hand, random.fork()));
  }

  /** Settles once they have tried some more changes, or are all held up. */
  async goOn(tries = 3 + this.random.below(4)) {
    const goal = this.tries + tries;
    await waitUntil(() => this.tries >= goal, 3 * SECOND);
  }

  async stop() {
    this.stopped = true;
    await Promise.all(this.running);
  }

  async change(fact, random = this.random.fork()) {
    const present = await fact.recorded();
    // Now, since the next change would hide that an earlier one has gone.
    const problem = fact.problemWith(present);
    if (problem) this.problems.push(problem);
    const value = fact.next(present, random);
    const filling = this.victim.disk.filling;
    const outcome = { value, ...(await this.ask(fact, value)) };
    fact.learn(outcome);
    const wasFull = filling && filling === this.victim.disk.filling && filling.isOnlyFault;
    const hasFailed = outcome.result === 'failed' || /server refused/.test(outcome.reason);
    if (wasFull && hasFailed && !/disk/.test(outcome.reason))
      this.problems.push(fact.problem('the error does not say that the disk is full'));
    return { name: fact.name, ...outcome };
  }

  async work(hand, random) {
    for (let deck = []; !this.stopped;) {
      if (deck.length === 0) deck = random.shuffle(hand);
      const fact = deck.pop();
      await this.change(fact, random.fork()).catch((error) => {
        if (!isLost(error)) this.problems.push(fact.problem(error.stack));
      });
      this.tries++;
      await sleep(random.below(250));
    }
  }

  /** A change that is saved and waits for its machine has been acknowledged too. */
  async ask(fact, value) {
    try {
      const { jobId } = await fact.write(value);
      const job = jobId && (await this.endOf(jobId));
      if (!job || job.status === 'completed') return { result: 'acknowledged' };
      return { result: 'failed', reason: job.error };
    } catch (error) {
      if (isLost(error)) return { result: 'unknown' };
      if (!(error instanceof ApiError) || error.status === 500) throw error;
      return { result: error.status === 507 ? 'unknown' : 'refused', reason: error.message };
    }
  }

  async endOf(jobId) {
    let job;
    const hasEndedNow = async () => {
      job = await this.victim.platform.admin.client.call(jobsApi.show, { jobId }).catch((error) => {
        if (!isLost(error)) throw new Error(`Job ${jobId} cannot be read: ${error.message}`);
      });
      return job !== undefined && hasEnded(job);
    };
    if (await waitUntil(hasEndedNow, PATIENCE)) return job;
    throw new Error(`A job hangs: ${JSON.stringify(job)}`);
  }
}
