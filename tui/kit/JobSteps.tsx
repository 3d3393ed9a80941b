import { useContext, type ReactNode } from 'react';
import { liveLog, stepText, type Job } from '../../src/core/api/jobs.ts';
import { statusOf } from '../../src/core/views/status.ts';
import { STEP_MARKS } from '../../src/terminal/colors.ts';
import { BodySizeContext } from '../shell.ts';
import { Line, Said } from './Line.tsx';
import { wrap } from './wrap.ts';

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
  const { width } = useContext(BodySizeContext);
  return steps.flatMap(({ label, status, percent }) =>
    wrap(stepText({ label, status, percent }), width - 4).map((text, row) => (
      <Line key={`${label} ${row}`}>
        <Said
          tone={status === 'pending' ? 'neutral' : statusOf(status).tone}
        >{`  ${row === 0 ? STEP_MARKS[status] : ' '} `}</Said>
        <Said dim={status === 'pending'}>{text}</Said>
      </Line>
    )),
  );
}
