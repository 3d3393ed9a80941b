import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Action, Field, Values } from '../../../src/core/actions/action.ts';
import { checkValues, initialValues, splitFailure } from '../../../src/core/actions/form.ts';
import { performAction } from '../../../src/core/actions/perform.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { plainClient } from '../../data/session.ts';
import { Form, type Refusal } from '../../forms/Form.tsx';
import { Button } from '../../kit/Button.tsx';

interface GuestFormProps {
  readonly action: Action;
  /** In place of the action's own. */
  readonly fields?: readonly Field[];
  readonly given?: Values;
  readonly children?: ReactNode;
  onDone(message: string, values: Values): void;
}

const AUTO_COMPLETE = {
  email: 'email',
  firstname: 'given-name',
  lastname: 'family-name',
  mobile: 'tel',
  password: 'new-password',
  password_confirmation: 'new-password',
};

/** The form of an action that needs no sign-in. */
export function GuestForm({
  action,
  fields = action.fields,
  given,
  children,
  onDone,
}: GuestFormProps): ReactNode {
  const submit = (values: Values): Promise<Refusal | undefined> =>
    performAction(plainClient, action, undefined, values).then(
      ({ message }) => void onDone(message, values),
      (error: unknown) => splitFailure(fields, error),
    );
  return (
    <Form
      initial={{ ...initialValues(action), ...given }}
      autoFocus
      autoComplete={AUTO_COMPLETE}
      fields={() => fields}
      check={(values) => checkValues(action, undefined, values)}
      submit={submit}
      footer={({ busy }) => (
        <>
          {children}
          <Button type="submit" look="primary" busy={busy} className="w-full">
            {action.label}
          </Button>
        </>
      )}
    />
  );
}

export function BackToSignIn(): ReactNode {
  return (
    <Link to={webPaths.login} className="link block">
      Back to sign in
    </Link>
  );
}
