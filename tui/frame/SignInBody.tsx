import { useApp } from 'ink';
import type { ReactNode } from 'react';
import { SignIn } from './SignIn.tsx';
import type { Connection } from './use-connection.ts';

export function SignInBody({ connection }: { readonly connection: Connection }): ReactNode {
  const { target, session, trouble, hasSignedOut, signIn } = connection;
  const { exit } = useApp();
  const email = session?.user?.account_email ?? target.email;
  return (
    <SignIn
      target={{ ...target, email }}
      reason={trouble}
      news={hasSignedOut ? 'You have signed out.' : ''}
      signIn={signIn}
      onQuit={() => exit()}
    />
  );
}
