import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Navigate, useSearchParams } from 'react-router';
import { authApi } from '../../../src/core/api/auth.ts';
import { hasStatus } from '../../../src/core/api/errors.ts';
import { SILENT_LOGIN_FAILED } from '../../../src/core/client/error-text.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { beginSession, plainClient } from '../../data/session.ts';
import { Loading } from '../../kit/Loaded.tsx';
import { MinimalLayout } from '../../layouts/MinimalLayout.tsx';

/** With no token in the address, a session cookie that is still good will do. Gives what the login page should show. */
async function redeem(token: string): Promise<{ reason?: string; mfaToken?: string }> {
  try {
    beginSession(
      await (token
        ? plainClient.call(authApi.useLink, { token, cookie: true })
        : plainClient.call(authApi.userInfo, {})),
    );
    return {};
  } catch (error) {
    if (hasStatus(error, 403) && error.mfaToken) return { mfaToken: error.mfaToken };
    return { reason: token && hasStatus(error, 401) ? error.message : SILENT_LOGIN_FAILED };
  }
}

export function LinkSignIn(): ReactNode {
  const token = useSearchParams()[0].get('token') ?? '';
  // A query, because it runs once for each token however often the page is drawn.
  const { data } = useQuery({
    queryKey: [authApi.useLink.id, { token }],
    queryFn: () => redeem(token),
    staleTime: Infinity,
  });
  // The guard leads someone who is signed in onwards from there.
  if (data) return <Navigate to={webPaths.login} replace state={data} />;
  return (
    <MinimalLayout title="Signing in">
      <Loading />
    </MinimalLayout>
  );
}
