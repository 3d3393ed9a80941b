import type { ReactNode } from 'react';
import { CANCELED, type Confirmation } from '../../src/core/actions/action.ts';
import { questionFor } from '../../src/core/actions/perform.ts';
import { errorText } from '../../src/core/client/error-text.ts';
import { followDetour } from '../data/detours.ts';
import { notify } from '../data/notify.ts';
import { UserContext, useSession } from '../data/session.ts';
import { ConfirmModal } from '../kit/ConfirmModal.tsx';
import { JobSteps } from '../kit/JobSteps.tsx';
import { Modal } from '../kit/Modal.tsx';
import { ActionForm } from './ActionForm.tsx';
import { useOpenDialog } from './dialogs.tsx';
import { usePerform, type ActionProps } from './use-perform.tsx';

type DialogProps = ActionProps & { close(): void };

function ConfirmAction({
  confirmation,
  close,
  ...props
}: DialogProps & { readonly confirmation: Confirmation }): ReactNode {
  const { action } = props;
  const { busy, job, perform } = usePerform();
  return (
    <ConfirmModal
      {...confirmation}
      label={action.label}
      noun={action.subject?.noun}
      dangerous={action.operation.danger === 'destroy' || confirmation.typed !== undefined}
      busy={busy}
      onConfirm={() => void perform(props)}
      onCancel={() => {
        close();
        if (!busy) notify('info', CANCELED);
      }}
    >
      <JobSteps job={job} />
    </ConfirmModal>
  );
}

function ActionDialog({
  close,
  action,
  row,
  confirmation,
  ...rest
}: DialogProps & { readonly confirmation?: Confirmation }): ReactNode {
  const onDone = (result?: unknown): void => {
    close();
    rest.onDone?.(result);
  };
  const props = { action, row, onDone, leaves: rest.onDone !== undefined };
  if (confirmation) return <ConfirmAction {...rest} {...props} {...{ close, confirmation }} />;
  return (
    <Modal title={action.label} description={row && action.subject?.nameOf(row)} onClose={close}>
      <ActionForm {...props} onCancel={close} />
    </Modal>
  );
}

/** Starts any action: in a dialog if it has something to ask, and otherwise at once. */
export function useStartAction(): { start(props: ActionProps): void; busy: boolean } {
  const { user, client } = useSession();
  const openDialog = useOpenDialog();
  const { busy, perform } = usePerform();
  const ask = (props: ActionProps, confirmation?: Confirmation): void =>
    openDialog((close) => (
      <UserContext value={user}>
        <ActionDialog {...props} {...{ close, confirmation }} />
      </UserContext>
    ));
  const start = (props: ActionProps): void => {
    if (props.action.fields.length > 0) return ask(props);
    questionFor(client, props.action, props.row, {}).then(
      (confirmation) => (confirmation ? ask(props, confirmation) : void perform(props)),
      (error: unknown) => followDetour(error) || notify('error', errorText(error)),
    );
  };
  return { start, busy };
}
