import { useApp } from 'ink';
import { useEffect, useState, type ReactNode } from 'react';
import type { Environment } from '../src/terminal/io.ts';
import type { Target } from '../src/terminal/session.ts';
import { Frame } from './frame/Frame.tsx';
import { SignInBody } from './frame/SignInBody.tsx';
import { useConnection } from './frame/use-connection.ts';
import { useKeyboard } from './keys/use-keyboard.ts';
import { KeyboardContext, useKeys } from './keys/use-keys.ts';
import { Paragraph } from './kit/Line.tsx';

type Screens = typeof import('./SignedIn.tsx');

/** The screens load after the first frame, while the server is asked who is signed in. */
function useScreens(): Screens | undefined {
  const [screens, setScreens] = useState<Screens>();
  useEffect(() => void import('./SignedIn.tsx').then(setScreens), []);
  return screens;
}

function Connecting({ trouble }: { readonly trouble?: string }): ReactNode {
  const { exit } = useApp();
  useKeys('app', [{ keys: ['q'], label: 'quit', run: () => exit() }]);
  return (
    <Paragraph tone={trouble ? 'bad' : 'neutral'}>
      {trouble ? `${trouble} Trying again…` : 'Connecting…'}
    </Paragraph>
  );
}

export function App({
  env,
  target,
}: {
  readonly env: Environment;
  readonly target: Target;
}): ReactNode {
  const connection = useConnection(env, target);
  const { session, client, needsSignIn, trouble } = connection;
  const screens = useScreens();
  const hasFailed = needsSignIn === true || trouble !== undefined;
  const keyboard = useKeyboard(session && screens ? 'done' : hasFailed ? 'failed' : 'loading');
  return (
    <KeyboardContext value={keyboard}>
      {session && client && screens ? (
        // Another user starts afresh; the same one, signed in again, finds everything as it was.
        <screens.SignedIn
          key={`${session.url} ${session.user?.user_id}`}
          {...{ connection, session, client }}
        />
      ) : (
        <Frame context={target.url ?? 'not signed in'} crumbs={[]}>
          {needsSignIn ? <SignInBody connection={connection} /> : <Connecting trouble={trouble} />}
        </Frame>
      )}
    </KeyboardContext>
  );
}
