import { useState, type ReactNode } from 'react';
import {
  invalidConfirmation,
  matchesConfirmation,
  type Confirmation,
} from '../../src/core/actions/action.ts';
import { FieldControl } from '../forms/FieldControl.tsx';
import { Button } from './Button.tsx';
import { ButtonRow, Modal } from './Modal.tsx';

interface ConfirmModalProps extends Confirmation {
  /** Both the title and the button: it names the action and the thing. */
  readonly label: string;
  readonly noun?: string;
  readonly dangerous?: boolean;
  readonly busy?: boolean;
  readonly children?: ReactNode;
  onConfirm(): void;
  onCancel(): void;
}

/** Asks yes or no, or with `typed` has the person type a matching value first. */
export function ConfirmModal(props: ConfirmModalProps): ReactNode {
  const {
    label,
    question,
    typed,
    noun = '',
    dangerous,
    busy,
    children,
    onConfirm,
    onCancel,
  } = props;
  const [answer, setAnswer] = useState('');
  const matches = typed === undefined || matchesConfirmation(answer, typed);
  // "Cancel" beside "Cancel subscription" would not tell which is which.
  const dismiss = label.startsWith('Cancel') ? 'Go back' : 'Cancel';
  return (
    <Modal title={label} description={question} onClose={onCancel}>
      <form
        className="space-y-4"
        onSubmit={(event) => {
          event.preventDefault();
          if (matches) onConfirm();
        }}
      >
        {typed !== undefined && (
          <FieldControl
            field={{ name: 'confirmation', label: `Type "${typed}" to confirm`, kind: 'text' }}
            value={answer}
            error={matches || answer === '' ? undefined : invalidConfirmation(noun, typed)}
            onChange={(value) => setAnswer(value as string)}
          />
        )}
        {children}
        <ButtonRow>
          <Button onClick={onCancel}>{busy ? 'Leave it running' : dismiss}</Button>
          <Button
            type="submit"
            look={dangerous ? 'danger' : 'primary'}
            busy={busy}
            disabled={!matches}
          >
            {label}
          </Button>
        </ButtonRow>
      </form>
    </Modal>
  );
}
