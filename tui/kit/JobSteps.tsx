import type { ReactNode } from 'react';
import { liveLog, stepText, type Job } from '../../src/core/api/jobs.ts';
import { statusOf } from '../../src/core/views/status.ts';
import { STEP_MARKS } from '../../src/terminal/colors.ts';
import { Line, Said } from './Line.tsx';

export function JobSteps({ job }: { readonly job: Job | undefined }): ReactNode {
  if (!job) {
    return (
      <Line>
        <Said dim>{'  Working…'}</Said>
      </Line>
    );
  }
  return (
    <>
      <Steps steps={job.steps} />
      <Line />
      {liveLog(job)
        .slice(-8)
        .map(({ line }, index) => (
          <Line key={index}>
            <Said dim>{`  ${line}`}</Said>
          </Line>
        ))}
    </>
  );
}

export function Steps({ steps }: Pick<Job, 'steps'>): ReactNode {
  return steps.map(({ label, status, percent }) => (
    <Line key={label}>
      <Said
        tone={status === 'pending' ? 'neutral' : statusOf(status).tone}
      >{`  ${STEP_MARKS[status]} `}</Said>
      <Said dim={status === 'pending'}>{stepText({ label, status, percent })}</Said>
    </Line>
  ));
}
