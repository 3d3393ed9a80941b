import type { ReactNode } from 'react';
import { useLocation } from 'react-router';
import type { Values } from '../../../src/core/actions/action.ts';
import { LOGIN_FIELDS } from '../../../src/core/actions/login.ts';
import { authApi } from '../../../src/core/api/auth.ts';
import { fieldErrors } from '../../../src/core/api/inputs.ts';
import { objectOf } from '../../../src/core/client/envelope.ts';
import { loginErrorText } from '../../../src/core/client/error-text.ts';
import { beginSession, plainClient } from '../../data/session.ts';
import { Form, type Refusal } from '../../forms/Form.tsx';
import { Button } from '../../kit/Button.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { MinimalLayout } from '../../layouts/MinimalLayout.tsx';

const EMPTY = { username: '', password: '' };

async function signIn(values: Values): Promise<Refusal | undefined> {
  try {
    beginSession(await plainClient.call(authApi.login, { ...EMPTY, ...values, cookie: true }));
  } catch (error) {
    return { failure: loginErrorText(error) };
  }
}

export function Login(): ReactNode {
  const { reason } = objectOf(useLocation().state);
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
        footer={({ busy }) => (
          <Button type="submit" look="primary" busy={busy} className="w-full">
            Sign in
          </Button>
        )}
      />
    </MinimalLayout>
  );
}
