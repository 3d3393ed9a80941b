import { useState, type ReactNode } from 'react';
import type { Field } from '../../src/core/actions/action.ts';
import { LOGIN_FIELDS } from '../../src/core/actions/login.ts';
import { authApi } from '../../src/core/api/auth.ts';
import type { FieldErrors } from '../../src/core/api/errors.ts';
import { fieldErrors } from '../../src/core/api/inputs.ts';
import { loginErrorText } from '../../src/core/client/error-text.ts';
import { UsageError } from '../../src/terminal/errors.ts';
import type { Target } from '../../src/terminal/session.ts';
import { Form } from '../forms/Form.tsx';
import { Line, Paragraph, Title } from '../kit/Line.tsx';

export interface Credentials {
  readonly url: string;
  readonly username: string;
  readonly password: string;
}

const FIELDS: readonly Field[] = [{ name: 'url', label: 'Server', kind: 'text' }, ...LOGIN_FIELDS];

interface SignInProps {
  readonly target: Target;
  readonly reason?: string;
  signIn(credentials: Credentials): Promise<void>;
  onQuit(): void;
}

export function SignIn({
  target: { url = '', email = '' },
  reason,
  signIn,
  onQuit,
}: SignInProps): ReactNode {
  const [values, setValues] = useState({ url, username: email, password: '' });
  const [state, setState] = useState<{ errors: FieldErrors; failure?: string; busy?: true }>({
    errors: {},
    failure: reason,
  });
  const submit = (): void => {
    if (state.busy) return;
    const errors = fieldErrors(authApi.login.input, values);
    if (Object.keys(errors).length > 0) return setState({ errors });
    setState({ errors, busy: true });
    signIn(values).catch((error: unknown) => {
      if (error instanceof UsageError) return setState({ errors: { url: error.message } });
      setValues((typed) => ({ ...typed, password: '' }));
      setState({ errors, failure: loginErrorText(error) });
    });
  };
  return (
    <>
      <Title>Sign in</Title>
      <Line />
      <Form
        fields={FIELDS}
        values={values}
        errors={state.errors}
        initialFocus={url === '' ? 'url' : email === '' ? 'username' : 'password'}
        submit={{ label: 'sign in', run: submit }}
        cancel={{ label: 'quit', run: onQuit }}
        onChange={(name, value) => setValues({ ...values, [name]: value })}
      />
      {state.busy && <Paragraph dim>Signing in…</Paragraph>}
      {state.failure && <Paragraph tone="bad">{state.failure}</Paragraph>}
    </>
  );
}
