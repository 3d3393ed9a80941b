import { authApi, type UserInfo } from '../core/api/auth.ts';
import { ApiError, hasStatus, UnreachableError } from '../core/api/errors.ts';
import { createClient, type Client } from '../core/client/client.ts';
import type { Transport } from '../core/client/transport.ts';
import { hasStaffRights, roleOf } from '../core/rules/roles.ts';
import type { Contexts } from './contexts.ts';
import { SignInError, UsageError } from './errors.ts';
import type { Environment } from './io.ts';
import { httpTransport, serverUrl } from './transport.ts';

/** Where to connect and as whom, as far as that is known. */
export interface Target {
  readonly url?: string;
  readonly token?: string;
  readonly email?: string;
  /** The context that they came from. */
  readonly contextName?: string;
}

export interface Session {
  readonly url: string;
  readonly client: Client;
  readonly transport: Transport;
  /** Absent for a site key. */
  readonly user?: UserInfo;
}

/** Loaded on demand: a script that sets PANEL_URL and PANEL_TOKEN needs no config. */
export async function openContexts(env: Environment): Promise<Contexts> {
  return new (await import('./contexts.ts')).Contexts(env);
}

/** `--context` wins, then PANEL_URL and PANEL_TOKEN, then the current context. */
export async function findTarget(env: Environment, contextName?: string): Promise<Target> {
  const url = !contextName && env.PANEL_URL ? serverUrl(env.PANEL_URL) : undefined;
  const token = (!contextName && env.PANEL_TOKEN?.trim()) || undefined;
  if (url && token) return { url, token };
  const contexts = await openContexts(env);
  const chosen = contextName ? contexts.get(contextName) : contexts.current();
  // A stored token goes only to the server that it was given by.
  const context = [chosen, ...contexts.all()].find((c) => (url ? c?.url === url : c === chosen));
  if (!context || token) return { url: url ?? context?.url, token };
  const { email, name } = context;
  return { url: context.url, email, contextName: name, token: await contexts.tokenOf(context) };
}

export async function openSession({ url, token }: Target): Promise<Session> {
  if (!url || !token) throw new SignInError('You are not signed in.');
  if (!/^[\x21-\x7e]+$/.test(token))
    throw new UsageError('The token holds spaces or odd characters.');
  const transport = httpTransport(url, token);
  const user = await createClient(transport)
    .call(authApi.userInfo, {})
    .catch((error: unknown) => {
      if (hasStatus(error, 403) && error.code === 403) return undefined;
      throw error;
    });
  const asStaff = user !== undefined && hasStaffRights(roleOf(user));
  return { url, transport, user, client: createClient(transport, asStaff) };
}

export function guestClient(url: string): Client {
  return createClient(httpTransport(url));
}

/** `readCode` is called if the account has MFA. If it gives nothing, the demand for a code is thrown. */
export async function requestToken(
  url: string,
  username: string,
  password: string,
  readCode?: () => Promise<string> | string,
): Promise<string> {
  const client = guestClient(url);
  const session = await client
    .call(authApi.login, { username, password })
    .catch(async (error: unknown) => {
      const mfa_token = error instanceof ApiError && error.mfaToken;
      const otp = mfa_token && (await readCode?.());
      if (!otp) throw error;
      return client.call(authApi.giveCode, { mfa_token, otp });
    });
  if (!session.access_token) throw new Error('Could not read response from the server.');
  return session.access_token;
}

/** Checks the token, stores it and makes its context the current one. */
export async function rememberSignIn(
  env: Environment,
  { url, token, contextName }: { url: string; token: string; contextName?: string },
): Promise<Session & { readonly contextName: string }> {
  const session = await openSession({ url, token });
  const contexts = await openContexts(env);
  const email = session.user?.account_email;
  const known = contexts.all().find((context) => context.url === url && context.email === email);
  const name = contextName ?? known?.name ?? new URL(url).host;
  await contexts.signIn({ name, url, email }, token);
  contexts.use(name);
  return { ...session, contextName: name };
}

/** Ends the session, and forgets the token if a context holds it. Gives a warning if the token still works. */
export async function signOut(env: Environment, target: Target): Promise<string | undefined> {
  let warning: string | undefined;
  try {
    await (await openSession(target)).client.call(authApi.logout, {});
  } catch (error) {
    if (!(error instanceof ApiError || error instanceof UnreachableError)) throw error;
    if (!hasStatus(error, 401))
      warning = `The token is forgotten here but still valid. ${error.message}`;
  }
  if (target.contextName) {
    const contexts = await openContexts(env);
    const context = contexts.find(target.contextName);
    // Someone may have signed in to that context since.
    if (context && (await contexts.tokenOf(context)) === target.token)
      await contexts.signOut(context);
  }
  return warning;
}
