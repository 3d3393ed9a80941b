import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, Navigate, useNavigate, useSearchParams } from 'react-router';
import {
  requestReset,
  resendMail,
  resetPassword,
  signUp,
} from '../../../src/core/actions/signup.ts';
import { signupApi } from '../../../src/core/api/signup.ts';
import { errorText } from '../../../src/core/client/error-text.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { notify } from '../../data/notify.ts';
import { beginSession, endSession, plainClient, useBrand } from '../../data/session.ts';
import { store, stored } from '../../data/stored.ts';
import { useCountries, withCountries } from '../../forms/countries.ts';
import { Loaded, Loading } from '../../kit/Loaded.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { MinimalLayout } from '../../layouts/MinimalLayout.tsx';
import { BackToSignIn, GuestForm } from './GuestForm.tsx';

export function Signup(): ReactNode {
  const navigate = useNavigate();
  const brand = useBrand();
  const countries = useCountries();
  return (
    <MinimalLayout title={signUp.label}>
      <Notice>
        {brand?.signupOpen === false
          ? 'Sign-up is only for those who have been invited to a Bolt.'
          : null}
      </Notice>
      <Loaded query={countries}>
        {(list) => (
          <GuestForm
            action={signUp}
            fields={withCountries(signUp.fields, list)}
            onDone={(_message, { email }) => {
              store('verificationEmail', String(email).trim());
              void navigate(webPaths.verifyEmail);
            }}
          >
            {brand?.termsUrl && (
              <a href={brand.termsUrl} target="_blank" rel="noreferrer" className="link block">
                Read the terms
              </a>
            )}
          </GuestForm>
        )}
      </Loaded>
      <BackToSignIn />
    </MinimalLayout>
  );
}

async function verify(
  token: string,
): Promise<{ text: string; isSignUp?: boolean; failed?: boolean }> {
  try {
    const { email, session } = await plainClient.call(signupApi.verifyEmail, {
      token,
      cookie: true,
    });
    store('verificationEmail', null);
    if (session) beginSession(session);
    return { text: `You now sign in as ${email}.`, isSignUp: session !== undefined };
  } catch (error) {
    return { text: errorText(error), failed: true };
  }
}

export function VerifyEmail(): ReactNode {
  const token = useSearchParams()[0].get('token');
  const email = stored('verificationEmail') ?? '';
  // A query, because it runs once for each token however often the page is drawn.
  const { data } = useQuery({
    queryKey: [signupApi.verifyEmail.id, token],
    queryFn: () => verify(token ?? ''),
    enabled: token !== null,
    staleTime: Infinity,
  });
  if (data?.isSignUp) return <Navigate to={webPaths.postSignup} replace />;
  return (
    <MinimalLayout title="Verify your email address">
      {token === null && (
        <p className="wrap-anywhere">
          We have sent a link to {email || 'your address'}. Follow it to go on.
        </p>
      )}
      {token !== null && !data && <Loading />}
      {data &&
        (data.failed ? (
          <Notice tone="bad">{data.text}</Notice>
        ) : (
          <p className="wrap-anywhere">{data.text}</p>
        ))}
      {(token === null || data?.failed) && (
        <GuestForm
          action={resendMail}
          given={{ email }}
          onDone={(message) => notify('success', message)}
        />
      )}
      <BackToSignIn />
    </MinimalLayout>
  );
}

export function ResetPassword(): ReactNode {
  const token = useSearchParams()[0].get('token');
  const navigate = useNavigate();
  const onDone = (reason: string): void => {
    if (token !== null) endSession();
    void navigate(webPaths.login, { state: { reason } });
  };
  return (
    <MinimalLayout title="Reset your password">
      {token === null ? (
        <GuestForm key="ask" action={requestReset} onDone={onDone} />
      ) : (
        <>
          <GuestForm
            key="set"
            action={resetPassword}
            fields={resetPassword.fields.slice(1)}
            given={{ token }}
            onDone={onDone}
          />
          <Link to={webPaths.resetPassword} className="link block">
            Ask for a new link
          </Link>
        </>
      )}
      <BackToSignIn />
    </MinimalLayout>
  );
}
