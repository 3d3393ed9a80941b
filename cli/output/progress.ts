import type { Ora } from 'ora';
import { hasEnded, liveLog, stepText, type Job } from '../../src/core/api/jobs.ts';
import { printable } from '../../src/core/rules/text.ts';
import { STEP_MARKS } from '../../src/terminal/colors.ts';
import type { Io } from '../../src/terminal/io.ts';

/** Shows a job's steps on standard error while `task` waits for it, with a spinner on a terminal. */
export async function withProgress<T>(
  io: Io,
  task: (onProgress: (job: Job) => void, onBusy: (text: string) => void) => Promise<T>,
): Promise<T> {
  let spinner: Ora | undefined;
  if (io.stderr.isTTY) {
    const color = io.env.NO_COLOR ? false : 'cyan';
    spinner = (await import('ora')).default({ stream: io.stderr, discardStdin: false, color });
  }
  const told = new Set<string>();
  const tellOnce = (key: string, line: string): void => {
    if (told.has(key)) return;
    told.add(key);
    spinner?.stop();
    io.stderr.write(`${printable(line)}\n`);
  };
  const onBusy = (text: string): void => {
    if (spinner?.isSpinning) spinner.text = printable(text);
    else spinner?.start(printable(text));
  };
  const onProgress = (job: Job): void => {
    for (const [index, step] of job.steps.entries()) {
      const { label, status, percent = 0 } = step;
      for (const [at, entry] of liveLog(job).entries())
        if (entry.step === index) tellOnce(`${at}`, `  ${entry.line}`);
      if (hasEnded(step)) tellOnce(label, `${STEP_MARKS[status]} ${label}`);
      else if (status === 'in_progress') onBusy(stepText(step));
      // A log has no spinner, and gets a line for each tenth.
      if (!spinner && status === 'in_progress' && percent >= 10)
        tellOnce(`${label} ${Math.floor(percent / 10)}`, `  ${stepText(step)}`);
    }
  };
  return task(onProgress, onBusy).finally(() => spinner?.stop());
}
