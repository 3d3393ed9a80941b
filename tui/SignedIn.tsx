import { useStdout } from 'ink';
import { useContext, useState, type ReactNode } from 'react';
import { actingText } from '../src/core/rules/acting.ts';
import type { UserInfo } from '../src/core/api/auth.ts';
import { ApiError, ERROR_CODES } from '../src/core/api/errors.ts';
import type { User } from '../src/core/api/users.ts';
import type { Client } from '../src/core/client/client.ts';
import { detourFor, errorText } from '../src/core/client/error-text.ts';
import { hasStaffRights, roleOf } from '../src/core/rules/roles.ts';
import type { Session } from '../src/terminal/session.ts';
import { Frame } from './frame/Frame.tsx';
import { SignInBody } from './frame/SignInBody.tsx';
import type { Connection } from './frame/use-connection.ts';
import { useNavigation } from './frame/use-navigation.ts';
import { Layer, Workspace } from './frame/Workspace.tsx';
import { KeyboardContext } from './keys/use-keys.ts';
import { accountScreen } from './places/account.tsx';
import { invoicesScreen } from './places/billing.ts';
import { customersScreen } from './places/customers.ts';
import { homeScreen } from './places/home.tsx';
import { boltsScreen } from './places/hosting.ts';
import { ShellContext, type Screen, type Shell } from './shell.ts';
import { signupScreen } from './wizards/SignupWizard.tsx';

/** OSC 52: the terminal itself copies, so it works over SSH too. */
function clipboardCode(text: string): string {
  return `\u001b]52;c;${Buffer.from(text).toString('base64')}\u0007`;
}

interface SignedInProps {
  readonly connection: Connection;
  readonly session: Session;
  readonly client: Client;
}

function firstScreen(user: UserInfo | undefined): Screen {
  if (user && user.signup_state !== 'signup_complete') return signupScreen();
  if (user?.mfa_setup_needed) return accountScreen();
  if (user?.unpaid_invoices) return invoicesScreen();
  return user && hasStaffRights(roleOf(user)) ? homeScreen() : boltsScreen();
}

export function SignedIn({
  connection,
  session: { url, user },
  client: own,
}: SignedInProps): ReactNode {
  const [acting, setActing] = useState<{ customer: User; client: Client }>();
  const { stdout } = useStdout();
  const keyboard = useContext(KeyboardContext);
  const navigation = useNavigation(() => firstScreen(user));
  const { moves, version, stack, message } = navigation;
  const shell: Shell = {
    ...moves,
    jump: navigation.jump,
    client: acting?.client ?? own,
    version,
    role: user && !acting ? roleOf(user) : 'customer',
    billing: user?.billing === true,
    actFor(customer) {
      setActing(customer && { customer, client: own.actingFor(customer.customerId) });
      navigation.jump(customer ? boltsScreen() : customersScreen());
    },
    signOut() {
      connection
        .signOut()
        .catch((error: unknown) => moves.say({ text: errorText(error), tone: 'bad' }));
    },
    whenLoaded(loading, show) {
      const hasCome = loading.then(show).then(
        () => true,
        (error: unknown) => {
          moves.say({ text: shell.explain(error), tone: 'bad' });
          return false;
        },
      );
      keyboard.waitFor(hasCome);
    },
    copy(text) {
      stdout.write(clipboardCode(text));
      moves.say({ text: 'Copied to clipboard.', tone: 'good' });
    },
    explain(error) {
      if (detourFor(error) === 'login') connection.expire(errorText(error));
      const isUnpaid = error instanceof ApiError && error.code === ERROR_CODES.unpaidInvoices;
      return errorText(error) + (isUnpaid ? ' You can pay under :invoices.' : '');
    },
  };
  const context = `${url}  ${user ? `${user.account_email} (${shell.role})` : 'site key'}`;
  return (
    <ShellContext value={shell}>
      <Frame
        context={context}
        banner={acting && actingText(acting.customer)}
        crumbs={stack.map(({ crumb }) => crumb)}
        message={message}
      >
        <Layer shown={!connection.needsSignIn}>
          <Workspace navigation={navigation} />
        </Layer>
        {connection.needsSignIn && <SignInBody connection={connection} />}
      </Frame>
    </ShellContext>
  );
}
