import { useContext, useSyncExternalStore, type ReactNode } from 'react';
import { type Action, type Identified } from '../../src/core/actions/action.ts';
import { blockedReason, fieldsToAsk } from '../../src/core/actions/form.ts';
import { Form } from '../forms/Form.tsx';
import { useKeys } from '../keys/use-keys.ts';
import { JobSteps } from '../kit/JobSteps.tsx';
import { Line, Paragraph, paragraphHeight, Title } from '../kit/Line.tsx';
import { BodySizeContext, useShell, type Shell } from '../shell.ts';
import { ActionRun, type RunState } from './action-run.ts';
import { Confirm } from './Confirm.tsx';
import { Facts } from './Facts.tsx';

function Running({
  run,
  job,
}: {
  readonly run: ActionRun;
  readonly job: RunState['job'];
}): ReactNode {
  useKeys('dialog', [
    (job ?? run.action.follow) && {
      keys: ['esc'],
      label: 'leave it running',
      run: () => run.leave(),
    },
  ]);
  return <JobSteps job={job} />;
}

function Phase({ run }: { readonly run: ActionRun }): ReactNode {
  const shell = useShell();
  const { phase, values, errors, failure, confirmation, job, facts } = useSyncExternalStore(
    run.subscribe,
    run.getState,
  );
  const { width } = useContext(BodySizeContext);
  const { action, row } = run;
  const cancel = (): void => run.cancel(shell);

  if (phase === 'running') return <Running run={run} job={job} />;
  if (phase === 'facts') return <Facts facts={facts} onClose={() => shell.dialog()} />;
  if (phase === 'confirm' && confirmation) {
    const noun = action.subject?.noun ?? '';
    return (
      <Confirm
        {...confirmation}
        noun={noun}
        onConfirm={() => void run.perform(shell)}
        onCancel={cancel}
      />
    );
  }
  const preview = (row && action.preview?.(values, row)) ?? '';
  return (
    <>
      <Form
        fields={fieldsToAsk(action, values, shell.client.asStaff, row)}
        values={values}
        errors={errors}
        reserved={paragraphHeight(preview, width) + paragraphHeight(failure ?? '', width)}
        submit={{ label: action.label.toLowerCase(), run: () => run.submit(shell) }}
        cancel={{ label: 'cancel', run: cancel }}
        onChange={(name, value) => run.change(name, value)}
      />
      <Paragraph dim>{preview}</Paragraph>
      {failure && <Paragraph tone="bad">{failure}</Paragraph>}
    </>
  );
}

/** Opens the generic dialog of any action, or says why it is blocked. */
export function startAction(
  shell: Shell,
  action: Action,
  row?: Identified,
  onDone?: () => void,
): void {
  const blocked = blockedReason(action, row);
  if (blocked) return shell.say({ text: blocked, tone: 'bad' });
  const run = new ActionRun(action, row, onDone);
  shell.dialog(
    <>
      <Title aside={row && action.subject?.nameOf(row)}>{action.label}</Title>
      <Line />
      <Phase run={run} />
    </>,
  );
  if (action.fields.length === 0) run.submit(shell);
}
