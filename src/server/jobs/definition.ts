import { AgentAwayError, type Report } from '../../host/operations.ts';
import { Interruption, lacksRoom } from '../db/interruptions.ts';
import type { Db } from '../db/schema.ts';
import type { AgentClient } from '../servers/agent-client.ts';
import type { ServerRecord } from '../servers/queries.ts';
import type { Services } from '../services.ts';

export interface JobContext<Input> extends Services {
  readonly id: number;
  /** JSON, and never a secret. */
  readonly input: Input;
  readonly server: ServerRecord;
  readonly agent: AgentClient;
  /** Aborts on cancel, on time-out and when the server stops. */
  readonly signal: AbortSignal;
  /** Adds to the input, for later steps and for a resumed run. */
  save(more: Partial<Input>, trx: Db): Promise<void>;
  note(line: string): Promise<void>;
  /** Takes what the agent says while it works: a line for the log, or how far the step is. */
  readonly report: (report: Report) => Promise<void>;
}

export interface JobDefinition<Input = unknown> {
  readonly kind: string;
  readonly timeout: number;
  /** After a crash the job resumes at the step that it was in, so each must bear repeating. */
  readonly steps: readonly { readonly label: string; run(job: JobContext<Input>): Promise<void> }[];
  /** Takes away what a failed or canceled run has made. Only a job that has it can be canceled.
   * `too late` says that its work had been committed, and the job then counts as completed. */
  cleanUp?(job: JobContext<Input>): Promise<void | 'too late'>;
  /** It only removes things, so it need not wait for a server that has never been ready. */
  readonly removes?: true;
  /** It is long and nothing waits for it, so it takes none of the places that other jobs need. */
  readonly background?: true;
}

/** After such an error the job goes on later, at the same step. */
export function isNoFailure(error: unknown): boolean {
  return error instanceof AgentAwayError || error instanceof Interruption || lacksRoom(error);
}
