import { Ban, Circle, CircleCheck, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  liveLog,
  stepText,
  type Job,
  type JobWithLog,
  type Progress,
} from '../../src/core/api/jobs.ts';
import { statusOf } from '../../src/core/views/status.ts';
import { Spinner } from './Button.tsx';

const ICONS: Record<Progress, ReactNode> = {
  pending: <Circle className="size-4 text-control" />,
  in_progress: <Spinner />,
  completed: <CircleCheck className="size-4 text-good" />,
  failed: <CircleX className="size-4 text-bad" />,
  canceled: <Ban className="size-4 text-muted" />,
};

export function JobSteps({ job }: { readonly job: Job | undefined }): ReactNode {
  const lines = job ? liveLog(job).slice(-8) : [];
  return (
    job && (
      <>
        <Steps steps={job.steps} />
        {lines.length > 0 && <LogText lines={lines} />}
      </>
    )
  );
}

export function LogText({ lines }: { readonly lines: JobWithLog['log'] }): ReactNode {
  return (
    <pre className="rounded-md bg-raised p-3 text-xs leading-5 whitespace-pre-wrap wrap-anywhere">
      {lines.map(({ line }) => line).join('\n')}
    </pre>
  );
}

export function Steps({ steps }: Pick<Job, 'steps'>): ReactNode {
  return (
    <ol aria-label="Steps" aria-live="polite" className="space-y-3">
      {steps.map(({ label, status, percent }) => (
        <li key={label} className="flex items-center gap-3">
          <span aria-hidden>{ICONS[status]}</span>
          <span className="flex-1">{stepText({ label, status, percent })}</span>
          <span className="text-xs text-muted">{statusOf(status).word}</span>
        </li>
      ))}
    </ol>
  );
}
