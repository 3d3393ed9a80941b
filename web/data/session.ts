import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { createContext, useContext } from 'react';
import { authApi, type UserInfo } from '../../src/core/api/auth.ts';
import { catalogueApi } from '../../src/core/api/catalogue.ts';
import { hasStatus } from '../../src/core/api/errors.ts';
import type { ResultOf } from '../../src/core/api/operation.ts';
import { createClient, type Client } from '../../src/core/client/client.ts';
import { errorText } from '../../src/core/client/error-text.ts';
import { SECOND } from '../../src/core/rules/dates.ts';
import { hasStaffRights, roleOf, type UserRole } from '../../src/core/rules/roles.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { actedFor, endActing, forgetActing } from './acting.ts';
import { endChat } from './chat.ts';
import { notify } from './notify.ts';
import { queryClient } from './query-client.ts';
import { store, stored, useStored } from './stored.ts';
import { browserTransport } from './transport.ts';

export const plainClient = createClient(browserTransport);
const staffClient = createClient(browserTransport, true);

const actingClient = actedFor && staffClient.actingFor(actedFor.customerId);

export const UserContext = createContext<UserInfo | undefined>(undefined);

/** For pages behind the guard. */
export function useSession(): { user: UserInfo; role: UserRole; client: Client } {
  const user = useContext(UserContext);
  if (!user) throw new Error('This page was drawn with nobody signed in.');
  const role = roleOf(user);
  return { user, role, client: actingClient ?? (hasStaffRights(role) ? staffClient : plainClient) };
}

function isUnexpired(expiry: string | null): boolean {
  return Number(expiry) > Date.now();
}

/** The stored expiry is the login marker. Without it nobody is signed in, and nothing is asked. */
export function useVisitor(): UseQueryResult<UserInfo> | undefined {
  const expiry = useStored('expiry');
  const marked = isUnexpired(expiry);
  const query = useQuery({
    queryKey: [authApi.userInfo.id, { expiry }],
    queryFn: () => (actingClient ?? plainClient).call(authApi.userInfo, {}),
    enabled: marked,
    meta: { topics: authApi.userInfo.topics },
  });
  return marked ? query : undefined;
}

// Whoever signs in, in this tab or in another, must not be shown what the last user loaded.
addEventListener('storage', ({ key }) => {
  if (key === 'expiry' && stored(key) !== null)
    queryClient.removeQueries({ predicate: ({ meta }) => meta?.topics !== undefined });
});

export function beginSession({ expires_in }: Pick<UserInfo, 'expires_in'>): void {
  store('expiry', String(Date.now() + (expires_in ?? 0) * SECOND));
}

export function endSession(): void {
  store('expiry', null);
  if (actedFor) endActing(webPaths.login);
}

/** Unlike `endSession` it does not wake the guard, which would remember this page for whoever signs in next. */
export function forgetUser(): void {
  endChat();
  forgetActing();
  localStorage.removeItem('expiry');
}

/** Ends with a fresh page, so that nothing of this user stays in memory for the next. */
export async function logOut(): Promise<void> {
  try {
    await plainClient.call(authApi.logout, {});
  } catch (error) {
    if (!hasStatus(error, 401)) return notify('error', errorText(error));
  }
  forgetUser();
  location.assign(webPaths.login);
}

export function useBrand(): ResultOf<typeof catalogueApi.brand> | undefined {
  const queryFn = (): Promise<ResultOf<typeof catalogueApi.brand>> =>
    plainClient.call(catalogueApi.brand, {});
  return useQuery({ queryKey: [catalogueApi.brand.id], queryFn, staleTime: Infinity }).data;
}
