import { useSyncExternalStore, type ReactNode } from 'react';
import { type Action, type Identified } from '../../src/core/actions/action.ts';
import { blockedReason, fieldsToAsk } from '../../src/core/actions/form.ts';
import { Form } from '../forms/Form.tsx';
import { hintOf } from '../keys/keyboard.ts';
import { useKeys } from '../keys/use-keys.ts';
import { JobSteps } from '../kit/JobSteps.tsx';
import { Between, Page } from '../kit/Page.tsx';
import { useShell, type Shell } from '../shell.ts';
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
  const preview = row && action.preview?.(values, row);
  return (
    <Between
      below={[
        { text: preview, dim: true },
        { text: failure, tone: 'bad' },
      ]}
    >
      <Form
        fields={fieldsToAsk(action, values, shell.client.asStaff, row)}
        values={values}
        errors={errors}
        submit={{ label: hintOf(action.label), run: () => run.submit(shell) }}
        cancel={{ label: 'cancel', run: cancel }}
        onChange={(name, value) => run.change(name, value)}
      />
    </Between>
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
    <Page title={action.label} aside={row && action.subject?.nameOf(row)}>
      <Phase run={run} />
    </Page>,
  );
  if (action.fields.length === 0) run.submit(shell);
}
