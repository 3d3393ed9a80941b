import { useEffect, useState } from 'react';
import { createClient, type Client } from '../../src/core/client/client.ts';
import { detourFor, errorText } from '../../src/core/client/error-text.ts';
import { systemClock } from '../../src/core/rules/clock.ts';
import { SECOND } from '../../src/core/rules/dates.ts';
import { SignInError } from '../../src/terminal/errors.ts';
import type { Environment } from '../../src/terminal/io.ts';
import {
  openSession,
  rememberSignIn,
  requestToken,
  signOut,
  type Session,
  type Target,
} from '../../src/terminal/session.ts';
import { serverUrl } from '../../src/terminal/transport.ts';
import type { Credentials } from './SignIn.tsx';

interface Link {
  readonly target: Target;
  /** Kept while a new sign-in is asked for, so that the screens under it stay. */
  readonly session?: Session;
  readonly needsSignIn?: boolean;
  readonly trouble?: string;
  readonly hasSignedOut?: boolean;
}

export interface Connection extends Link {
  /** Always calls through the newest session, so that open dialogs outlive a new sign-in. */
  readonly client?: Client;
  signIn(credentials: Credentials): Promise<void>;
  /** Drops the screens too, so that whoever comes next sees nothing of them. */
  signOut(): Promise<void>;
  expire(reason: string): void;
}

function isSameUser(a: Session | undefined, b: Session): boolean {
  return a?.url === b.url && a.user?.user_id === b.user?.user_id;
}

/** A client whose session can be swapped under it. */
class SwappableClient {
  readonly client: Client;

  constructor(private session: Session) {
    this.client = createClient(
      (request) => this.session.transport(request),
      session.client.asStaff,
    );
  }

  swap(session: Session): this {
    this.session = session;
    return this;
  }
}

export function useConnection(env: Environment, initial: Target): Connection {
  const [link, setLink] = useState<Link & { line?: SwappableClient }>({
    target: initial,
    needsSignIn: !initial.token,
  });
  useEffect(() => {
    const leaving = new AbortController();
    void (async () => {
      // A server that is away is tried until it answers.
      while (initial.token && !leaving.signal.aborted) {
        try {
          const session = await openSession(initial);
          return setLink({ target: initial, session, line: new SwappableClient(session) });
        } catch (error) {
          // Waiting opens no locked account, and its owner may have another.
          const detour = detourFor(error);
          const needsSignIn =
            error instanceof SignInError || detour === 'login' || detour === 'blocked';
          setLink({ target: initial, needsSignIn, trouble: errorText(error) });
          if (needsSignIn) return;
        }
        await systemClock.sleep(2 * SECOND, leaving.signal);
      }
    })();
    return () => leaving.abort();
  }, [initial]);

  return {
    ...link,
    client: link.line?.client,
    expire: (trouble) =>
      setLink((last) => (last.session ? { ...last, needsSignIn: true, trouble } : last)),
    async signOut() {
      const { url, contextName } = link.target;
      const trouble = await signOut(env, link.target);
      setLink({ target: { url, contextName }, needsSignIn: true, hasSignedOut: true, trouble });
    },
    async signIn({ url: typed, username, password, otp }) {
      const url = serverUrl(typed);
      const token = await requestToken(url, username, password, () => otp);
      const contextName = url === link.target.url ? link.target.contextName : undefined;
      const session = await rememberSignIn(env, { url, token, contextName });
      const kept = isSameUser(link.session, session) ? link.line?.swap(session) : undefined;
      setLink({
        target: { url, token, contextName: session.contextName },
        session,
        line: kept ?? new SwappableClient(session),
      });
    },
  };
}
