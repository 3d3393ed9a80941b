import {
  CANCELED,
  confirmationOf,
  type Action,
  type Fact,
  type Identified,
  type Values,
  type Confirmation,
} from '../../src/core/actions/action.ts';
import { commandLineFor } from '../../src/core/actions/command-line.ts';
import { checkValues, initialValues, splitFailure } from '../../src/core/actions/form.ts';
import { JobFailedError, performAction, questionFor } from '../../src/core/actions/perform.ts';
import { invalid, type FieldErrors } from '../../src/core/api/errors.ts';
import type { Job } from '../../src/core/api/jobs.ts';
import { messageOf } from '../../src/core/rules/text.ts';
import { readTextFile } from '../../src/terminal/read-file.ts';
import { openUpload } from '../../src/terminal/transfers.ts';
import { errorsBut } from '../forms/Form.tsx';
import type { Shell } from '../shell.ts';

export interface RunState {
  readonly phase: 'form' | 'confirm' | 'running' | 'facts';
  readonly values: Values;
  readonly errors: FieldErrors;
  readonly failure?: string;
  readonly confirmation?: Confirmation;
  readonly job?: Job;
  readonly facts: readonly Fact[];
}

/** In a terminal, a file or upload field holds a path, and a list is one line. */
async function readFiles({ fields }: Action, values: Values): Promise<Values> {
  const read: Record<string, unknown> = { ...values };
  for (const field of fields) {
    const [name, path] = [field.name, values[field.name] as string];
    if (path && field.kind === 'list') read[name] = path.replace(/\s+/g, '\n');
    if (!path || (field.kind !== 'file' && field.kind !== 'upload')) continue;
    const reading =
      field.kind === 'upload' ? openUpload(path, field.takesFolder) : readTextFile(path);
    read[name] = await reading.catch((error: unknown) => {
      throw invalid({ [name]: messageOf(error) });
    });
  }
  return read;
}

/** One action from its form to its result. A key press starts it; drawing it starts nothing. */
export class ActionRun {
  private state: RunState;
  private readonly listeners = new Set<() => void>();
  private readonly leaving = new AbortController();

  constructor(
    readonly action: Action,
    readonly row: Identified | undefined,
    /** Called once the action has been done. */
    private readonly onDone?: () => void,
  ) {
    this.state = { phase: 'form', values: initialValues(action, row), errors: {}, facts: [] };
  }

  readonly getState = (): RunState => this.state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  change(name: string, value: unknown): void {
    const errors = errorsBut(this.state.errors, name);
    this.update({ values: { ...this.state.values, [name]: value }, errors });
  }

  submit(shell: Shell): void {
    const { action, row } = this;
    const { values } = this.state;
    // A path is judged once its file has been read.
    const isPath = (name: string): boolean =>
      Boolean(values[name]) &&
      action.fields.some((field) => field.name === name && field.kind === 'file');
    const errors = Object.fromEntries(
      Object.entries(checkValues(action, row, values)).filter(([name]) => !isPath(name)),
    );
    if (Object.keys(errors).length > 0) return this.update({ errors });
    if (!action.consult) return this.ask(shell, confirmationOf(action, row, values));
    this.update({ phase: 'running' });
    questionFor(shell.client, action, row, values).then(
      (confirmation) => this.ask(shell, confirmation),
      (error: unknown) => this.fail(shell, error),
    );
  }

  private ask(shell: Shell, confirmation?: Confirmation): void {
    if (confirmation) this.update({ phase: 'confirm', confirmation });
    else void this.perform(shell);
  }

  cancel(shell: Shell): void {
    shell.dialog();
    shell.say({ text: CANCELED, tone: 'neutral' });
  }

  /** Stops watching. The job goes on. */
  leave(): void {
    this.leaving.abort();
  }

  async perform(shell: Shell): Promise<void> {
    const { action, row } = this;
    const { values } = this.state;
    this.update({ phase: 'running', failure: undefined });
    try {
      const watch = {
        signal: this.leaving.signal,
        onProgress: (job: Job) => this.update({ job }),
        onBusy: (text: string) => shell.say({ text, tone: 'busy' }),
      };
      const { status, message, facts } = await performAction(
        shell.client,
        action,
        row,
        await readFiles(action, values),
        watch,
      );
      if (facts.length > 0) this.update({ phase: 'facts', facts });
      else shell.dialog();
      this.onDone?.();
      shell.say({
        text: message,
        tone: status === 'done' ? 'good' : 'busy',
        command:
          commandLineFor(action, row, values) +
          (shell.client.actsFor ? ` --as ${shell.client.actsFor}` : ''),
      });
    } catch (error) {
      this.fail(shell, error);
    }
    shell.refresh();
  }

  private fail(shell: Shell, error: unknown): void {
    const text = shell.explain(error);
    // After a failed job the thing exists, so sending the form again would be wrong.
    if (this.action.fields.length === 0 || error instanceof JobFailedError) {
      shell.dialog();
      return shell.say({ text, tone: 'bad' });
    }
    this.update({ phase: 'form', ...splitFailure(this.action.fields, error) });
  }

  private update(changes: Partial<RunState>): void {
    this.state = { ...this.state, ...changes };
    this.listeners.forEach((listener) => listener());
  }
}
