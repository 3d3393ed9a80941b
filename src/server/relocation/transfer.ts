import { SECOND } from '../../core/rules/dates.ts';
import {
  AgentAwayError,
  type AgentInput,
  type AgentOperation,
  type AgentOutput,
  type StreamInput,
} from '../../host/operations.ts';
import { type KeptFile, relocationStreams, type TableDigests } from '../../host/relocation.ts';
import { type Loop, repeat } from '../../system/waiting.ts';
import type { JobContext } from '../jobs/definition.ts';
import { AgentClient, agentFor } from '../servers/agent-client.ts';
import { AGENT_SILENT } from '../servers/local.ts';
import { relay } from './relay.ts';

const WATCH_PAUSE = 3 * SECOND;
const MISSES_ALLOWED = 3;

type Sending = keyof typeof relocationStreams;

/**
 * The way from one machine to another. A job waits for the old one, without which nothing can be
 * done, but gives up on the new one, since the Bolt's other jobs wait meanwhile.
 */
export class Transfer {
  readonly source: AgentClient;
  private readonly target: AgentClient;
  private readonly stopper = new AbortController();
  readonly signal: AbortSignal;
  /** What the old machine has sent so far. */
  bytes = 0;

  constructor(
    private readonly job: JobContext<unknown>,
    from: { readonly id: number },
    private readonly to: { readonly id: number },
  ) {
    this.source = agentFor(job, from);
    this.target = agentFor(job, to);
    this.signal = AbortSignal.any([job.signal, this.stopper.signal]);
  }

  callTarget<Name extends AgentOperation>(
    name: Name,
    input: AgentInput<Name>,
  ): Promise<AgentOutput<Name>> {
    return this.target.call(name, input, this.signal).catch((error: unknown) => this.giveUp(error));
  }

  /** A stream to a machine that is cut off would hang, so both are asked meanwhile. */
  async watching<T>(work: () => Promise<T>): Promise<T> {
    const loops = [
      this.watch(this.source, () => new AgentAwayError(AGENT_SILENT)),
      this.watch(this.target, () => this.targetLost()),
    ];
    try {
      return await work();
    } finally {
      for (const loop of loops) void loop.stop();
    }
  }

  abort(reason: Error): void {
    this.stopper.abort(reason);
  }

  async files(siteId: number, since: number, isLast: boolean): Promise<void> {
    await this.relay(['sendFiles', { siteId, since }], ['receiveFiles', { siteId, isLast }]);
  }

  async tables(name: string, held: TableDigests, isLast: boolean): Promise<void> {
    const request = JSON.stringify(held);
    const said = await this.relay(
      ['sendTables', { name, isLast }],
      ['receiveTables', { name }],
      request,
    );
    for (const line of said) await this.job.note(line);
  }

  async keptFiles(siteId: number, kind: KeptFile['kind']): Promise<void> {
    const { files } = await this.source.call('listKeptFiles', { siteId, kind }, this.signal);
    for (const { name } of files) {
      const file = { siteId, kind, name };
      await this.relay(['sendKeptFile', file], ['receiveKeptFile', file], '');
    }
  }

  private async relay<From extends Sending, To extends Sending>(
    [sender, asked]: [From, StreamInput<From>],
    [receiver, told]: [To, StreamInput<To>],
    request?: string,
  ): Promise<string[]> {
    const { bytes, said } = await relay(
      {
        open: (body, signal) => this.source.stream(sender, asked, body, signal),
        lost: () => new AgentAwayError(AGENT_SILENT),
      },
      {
        open: (body, signal) =>
          this.target
            .stream(receiver, told, body, signal)
            .catch((error: unknown) => this.giveUp(error)),
        lost: () => this.targetLost(),
      },
      this.signal,
      request,
    );
    this.bytes += bytes;
    return said;
  }

  private watch(agent: AgentClient, lost: () => Error): Loop {
    let misses = 0;
    const ask = async (): Promise<void> => {
      await agent.call('status', {});
      misses = 0;
    };
    return repeat(WATCH_PAUSE, ask, () => ++misses >= MISSES_ALLOWED && this.abort(lost()));
  }

  private targetLost(cause = AGENT_SILENT): Error {
    return new Error(`The new server is not available. ${cause}`);
  }

  private giveUp(error: unknown): never {
    this.signal.throwIfAborted();
    throw error instanceof AgentAwayError ? this.targetLost(error.message) : error;
  }
}
