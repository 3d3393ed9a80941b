import { useState, type ReactNode } from 'react';
import type { Action, Field } from '../../src/core/actions/action.ts';
import { CODE_FIELD, LOGIN_FIELDS } from '../../src/core/actions/login.ts';
import { requestReset, signUp } from '../../src/core/actions/signup.ts';
import { authApi } from '../../src/core/api/auth.ts';
import { ApiError, type FieldErrors } from '../../src/core/api/errors.ts';
import { fieldErrors } from '../../src/core/api/inputs.ts';
import { loginErrorText } from '../../src/core/client/error-text.ts';
import { UsageError } from '../../src/terminal/errors.ts';
import type { Target } from '../../src/terminal/session.ts';
import { errorsBut, Form } from '../forms/Form.tsx';
import { useKeys } from '../keys/use-keys.ts';
import { Page } from '../kit/Page.tsx';
import { GuestForm } from './GuestForm.tsx';

export interface Credentials {
  readonly url: string;
  readonly username: string;
  readonly password: string;
  readonly otp: string;
}

const FIELDS: readonly Field[] = [{ name: 'url', label: 'Server', kind: 'text' }, ...LOGIN_FIELDS];

interface SignInProps {
  readonly target: Target;
  readonly reason?: string;
  readonly news: string;
  signIn(credentials: Credentials): Promise<void>;
  onQuit(): void;
}

export function SignIn({
  target: { url = '', email = '' },
  reason,
  news,
  signIn,
  onQuit,
}: SignInProps): ReactNode {
  const [values, setValues] = useState({ url, username: email, password: '', otp: '' });
  const [needsCode, setNeedsCode] = useState(false);
  const [guest, setGuest] = useState<Action>();
  const [note, setNote] = useState(news);
  useKeys('dialog', [
    !guest && { keys: ['ctrl+n'], label: 'sign up', run: () => setGuest(signUp) },
    !guest && { keys: ['ctrl+r'], label: 'reset password', run: () => setGuest(requestReset) },
  ]);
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
      if (error instanceof ApiError && (error.mfaToken ?? error.fields.otp)) {
        setNeedsCode(true);
        setValues((typed) => ({ ...typed, otp: '' }));
        return setState({ errors: error.fields });
      }
      setNeedsCode(false);
      setValues((typed) => ({ ...typed, password: '', otp: '' }));
      setState({ errors, failure: loginErrorText(error) });
    });
  };
  if (guest) {
    const close = (message = ''): void => {
      setGuest(undefined);
      setNote(message);
    };
    return <GuestForm url={values.url} action={guest} onClose={close} />;
  }
  return (
    <Page
      title="Sign in"
      notes={[
        { text: note, tone: 'good' },
        { text: state.busy && 'Signing in…', dim: true },
        { text: state.failure, tone: 'bad' },
      ]}
    >
      <Form
        key={String(needsCode)}
        fields={needsCode ? [CODE_FIELD] : FIELDS}
        values={values}
        errors={state.errors}
        initialFocus={
          needsCode ? 'otp' : url === '' ? 'url' : email === '' ? 'username' : 'password'
        }
        submit={{ label: 'sign in', run: submit }}
        cancel={{ label: 'quit', run: onQuit }}
        onChange={(name, value) => {
          setValues({ ...values, [name]: value });
          setState({ ...state, errors: errorsBut(state.errors, name) });
        }}
      />
    </Page>
  );
}
