import { useContext, type ReactNode } from 'react';
import { liveLog, stepText, type Job } from '../../src/core/api/jobs.ts';
import { statusOf } from '../../src/core/views/status.ts';
import { STEP_MARKS } from '../../src/terminal/colors.ts';
import { BodySizeContext } from '../shell.ts';
import { Line, Rows, Said } from './Line.tsx';
import type { LabelledValue } from './ValueList.tsx';
import { wrap } from './wrap.ts';

export function JobSteps({ job }: { readonly job: Job | undefined }): ReactNode {
  const { width, height } = useContext(BodySizeContext);
  if (!job) {
    return (
      <Line>
        <Said dim>{'  Working…'}</Said>
      </Line>
    );
  }
  // The log's newest lines are the ones to keep.
  const room = Math.min(8, height - job.steps.length - 1);
  const log = liveLog(job).flatMap(({ line }) => wrap(line, width - 2, 3));
  return (
    <>
      <Steps steps={job.steps} />
      <Line />
      <Rows rows={room > 0 ? log.slice(-room) : []} dim />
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

/** The same steps as lines of a record. */
export function stepValues(steps: Job['steps']): LabelledValue[] {
  return steps.map((step) => {
    const { word, tone } = statusOf(step.status);
    return { label: word, value: stepText(step), tone };
  });
}
