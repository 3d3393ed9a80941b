import { useState, type ReactNode } from 'react';
import { Link, useLocation } from 'react-router';
import type { Values } from '../../../src/core/actions/action.ts';
import { splitFailure } from '../../../src/core/actions/form.ts';
import { CODE_FIELD, LOGIN_FIELDS } from '../../../src/core/actions/login.ts';
import { authApi } from '../../../src/core/api/auth.ts';
import { ApiError } from '../../../src/core/api/errors.ts';
import { fieldErrors } from '../../../src/core/api/inputs.ts';
import { objectOf } from '../../../src/core/client/envelope.ts';
import { loginErrorText } from '../../../src/core/client/error-text.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { beginSession, plainClient, useBrand } from '../../data/session.ts';
import { Form, type Refusal } from '../../forms/Form.tsx';
import { Button } from '../../kit/Button.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { MinimalLayout } from '../../layouts/MinimalLayout.tsx';

const EMPTY = { username: '', password: '' };

function submitButton({ busy }: { busy: boolean }): ReactNode {
  return (
    <Button type="submit" look="primary" busy={busy} className="w-full">
      Sign in
    </Button>
  );
}

function CodeForm({ mfa_token }: { readonly mfa_token: string }): ReactNode {
  const submit = ({ otp }: Values): Promise<Refusal | undefined> =>
    plainClient.call(authApi.giveCode, { mfa_token, otp: otp as string, cookie: true }).then(
      (session) => void beginSession(session),
      (error: unknown) => splitFailure([CODE_FIELD], error),
    );
  return (
    <Form
      initial={{ otp: '' }}
      autoFocus
      autoComplete={{ otp: 'one-time-code' }}
      fields={() => [CODE_FIELD]}
      check={(values) => fieldErrors(authApi.giveCode.input, { ...values, mfa_token })}
      submit={submit}
      footer={submitButton}
    />
  );
}

export function Login(): ReactNode {
  const { reason, mfaToken: fromLink } = objectOf(useLocation().state);
  const [mfaToken, setMfaToken] = useState(fromLink);
  const signupOpen = useBrand()?.signupOpen;

  const signIn = async (values: Values): Promise<Refusal | undefined> => {
    try {
      beginSession(await plainClient.call(authApi.login, { ...EMPTY, ...values, cookie: true }));
    } catch (error) {
      if (!(error instanceof ApiError && error.mfaToken)) return { failure: loginErrorText(error) };
      setMfaToken(error.mfaToken);
    }
  };

  if (typeof mfaToken === 'string') {
    return (
      <MinimalLayout title="Enter your code">
        <CodeForm mfa_token={mfaToken} />
        <button type="button" className="link" onClick={() => setMfaToken(undefined)}>
          Start again
        </button>
      </MinimalLayout>
    );
  }
  return (
    <MinimalLayout title="Sign in">
      <Notice>{typeof reason === 'string' ? reason : null}</Notice>
      <Form
        initial={EMPTY}
        autoFocus
        autoComplete={{ username: 'username', password: 'current-password' }}
        fields={() => LOGIN_FIELDS}
        check={(values) => fieldErrors(authApi.login.input, values)}
        submit={signIn}
        footer={submitButton}
      />
      <div className="flex justify-between gap-4">
        <Link to={webPaths.resetPassword} className="link">
          Forgot your password?
        </Link>
        {signupOpen && (
          <Link to={webPaths.signup} className="link">
            Sign up
          </Link>
        )}
      </div>
    </MinimalLayout>
  );
}
