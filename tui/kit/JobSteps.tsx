import type { ReactNode } from 'react';
import type { Job } from '../../src/core/api/jobs.ts';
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
  return <Steps steps={job.steps} />;
}

export function Steps({ steps }: Pick<Job, 'steps'>): ReactNode {
  return steps.map(({ label, status }) => (
    <Line key={label}>
      <Said
        tone={status === 'pending' ? 'neutral' : statusOf(status).tone}
      >{`  ${STEP_MARKS[status]} `}</Said>
      <Said dim={status === 'pending'}>{label}</Said>
    </Line>
  ));
}
