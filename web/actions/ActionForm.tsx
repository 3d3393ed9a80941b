import type { ReactNode } from 'react';
import type { Confirmation, Field, Values } from '../../src/core/actions/action.ts';
import {
  checkValues,
  fieldsToAsk,
  initialValues,
  splitFailure,
} from '../../src/core/actions/form.ts';
import { questionFor } from '../../src/core/actions/perform.ts';
import { followDetour } from '../data/detours.ts';
import { useSession } from '../data/session.ts';
import { Form, type Refusal } from '../forms/Form.tsx';
import { Button } from '../kit/Button.tsx';
import { ConfirmModal } from '../kit/ConfirmModal.tsx';
import { JobSteps } from '../kit/JobSteps.tsx';
import { ButtonRow } from '../kit/Modal.tsx';
import { Sending } from '../kit/Sending.tsx';
import { useOpenDialog } from './dialogs.tsx';
import { usePerform, type ActionProps } from './use-perform.tsx';
import { whyBlocked } from './why-blocked.ts';

function isPicked(field?: Field): boolean {
  return field?.kind === 'choice' || field?.kind === 'switch';
}

interface ActionFormProps extends ActionProps {
  readonly onCancel?: () => void;
  readonly live?: boolean;
  readonly columns?: 2 | 3;
}

/** The form of any action. With `onCancel` it is the only thing on view, and takes the focus. */
export function ActionForm({ onCancel, live, columns, ...props }: ActionFormProps): ReactNode {
  const { action, row } = props;
  const { client } = useSession();
  const { job, sent, perform } = usePerform();
  const openDialog = useOpenDialog();
  const blocked = whyBlocked(action, row);
  const isDangerous = action.operation.danger === 'destroy' && !action.edits;

  const isConfirmed = (confirmation?: Confirmation): Promise<boolean> =>
    new Promise((resolve) => {
      if (!confirmation) return resolve(true);
      openDialog((close) => {
        const answer = (yes: boolean) => () => {
          close();
          resolve(yes);
        };
        return (
          <ConfirmModal
            {...confirmation}
            label={action.label}
            dangerous={isDangerous}
            onConfirm={answer(true)}
            onCancel={answer(false)}
          />
        );
      });
    });
  const submit = (values: Values): Promise<Refusal | undefined> =>
    questionFor(client, action, row, values).then(
      async (confirmation) =>
        (await isConfirmed(confirmation)) ? perform(props, values) : undefined,
      (error: unknown) => (followDetour(error) ? undefined : splitFailure(action.fields, error)),
    );

  return (
    <Form
      initial={initialValues(action, row)}
      autoFocus={onCancel !== undefined}
      live={live}
      columns={columns}
      edits={action.edits && !onCancel}
      disabled={blocked !== undefined}
      reverts={action.edits && action.fields.length === 1 && isPicked(action.fields[0])}
      fields={(values) => fieldsToAsk(action, values, client.asStaff, row)}
      check={(values) => checkValues(action, row, values)}
      submit={submit}
      footer={({ busy, changed, values }) => (
        <>
          <p aria-live="polite" className="text-muted empty:hidden">
            {row && action.preview?.(values, row)}
          </p>
          <Sending sent={sent} />
          <JobSteps job={job} />
          <ButtonRow>
            {blocked && !busy && <p className="mr-auto self-center text-muted">{blocked}</p>}
            {onCancel && <Button onClick={onCancel}>{job ? 'Leave it running' : 'Cancel'}</Button>}
            <Button
              type="submit"
              look={isDangerous ? 'danger' : 'primary'}
              busy={busy}
              disabled={
                blocked !== undefined ||
                (action.edits && !changed && !action.fields.every(({ optional }) => optional)) ||
                (live && Object.keys(checkValues(action, row, values)).length > 0)
              }
            >
              {action.label}
            </Button>
          </ButtonRow>
        </>
      )}
    />
  );
}
