import { useState, type ReactNode } from 'react';
import type { Action } from '../../src/core/actions/action.ts';
import { initialValues, splitFailure } from '../../src/core/actions/form.ts';
import { performAction } from '../../src/core/actions/perform.ts';
import type { FieldErrors } from '../../src/core/api/errors.ts';
import { guestClient } from '../../src/terminal/session.ts';
import { serverUrl } from '../../src/terminal/transport.ts';
import { errorsBut, Form } from '../forms/Form.tsx';
import { hintOf } from '../keys/keyboard.ts';
import { Page } from '../kit/Page.tsx';

interface GuestFormProps {
  readonly url: string;
  readonly action: Action;
  /** With what to tell, if it was done. */
  onClose(message?: string): void;
}

/** The form of an action that needs no sign-in. */
export function GuestForm({ url, action, onClose }: GuestFormProps): ReactNode {
  const [values, setValues] = useState(initialValues(action));
  const [state, setState] = useState<{ errors: FieldErrors; failure?: string; busy?: true }>({
    errors: {},
  });
  const submit = (): void => {
    if (state.busy) return;
    setState({ errors: {}, busy: true });
    Promise.resolve()
      .then(() => performAction(guestClient(serverUrl(url)), action, undefined, values))
      .then(
        ({ message }) => onClose(message),
        (error: unknown) => setState(splitFailure(action.fields, error)),
      );
  };
  return (
    <Page title={action.label} aside={url} notes={[{ text: state.failure, tone: 'bad' }]}>
      <Form
        fields={action.fields}
        values={values}
        errors={state.errors}
        submit={{ label: hintOf(action.label), run: submit }}
        cancel={{ label: 'back', run: () => onClose() }}
        onChange={(name, value) => {
          setValues((last) => ({ ...last, [name]: value }));
          setState({ ...state, errors: errorsBut(state.errors, name) });
        }}
      />
    </Page>
  );
}
