import type { Ora } from 'ora';
import { hasEnded, type Job } from '../../src/core/api/jobs.ts';
import { printable } from '../../src/core/rules/text.ts';
import { STEP_MARKS } from '../../src/terminal/colors.ts';
import type { Io } from '../../src/terminal/io.ts';

/** Shows a job's steps on standard error while `task` waits for it, with a spinner on a terminal. */
export async function withProgress<T>(
  io: Io,
  task: (onProgress: (job: Job) => void) => Promise<T>,
): Promise<T> {
  let spinner: Ora | undefined;
  if (io.stderr.isTTY) {
    const color = io.env.NO_COLOR ? false : 'cyan';
    spinner = (await import('ora')).default({ stream: io.stderr, discardStdin: false, color });
  }
  const told = new Set<string>();
  const onProgress = ({ steps }: Job): void => {
    for (const step of steps.filter(
      ({ label, status }) => hasEnded({ status }) && !told.has(label),
    )) {
      told.add(step.label);
      spinner?.stop();
      io.stderr.write(`${STEP_MARKS[step.status]} ${printable(step.label)}\n`);
    }
    const current = steps.find(({ status }) => status === 'in_progress');
    if (current) spinner?.start(printable(current.label));
  };
  return task(onProgress).finally(() => spinner?.stop());
}
