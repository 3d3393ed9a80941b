import type { Field } from '../../src/core/actions/action.ts';
import { CODE_FIELD } from '../../src/core/actions/login.ts';
import { roleOf } from '../../src/core/rules/roles.ts';
import { SignInError } from '../../src/terminal/errors.ts';
import { textOf } from '../../src/terminal/joined.ts';
import { readSecret } from '../../src/terminal/prompts.ts';
import {
  findTarget,
  openContexts,
  rememberSignIn,
  requestToken,
  signOut,
} from '../../src/terminal/session.ts';
import { serverUrl } from '../../src/terminal/transport.ts';
import { parameter, type Command, type CommandContext } from '../command.ts';
import { fieldParameters, readField } from '../input/fields.ts';
import { OUTPUT_FLAGS, printData, printFacts, tell, wantsData } from '../output/print.ts';

export const URL_FIELD: Field = { name: 'url', label: "The server's address", kind: 'text' };
const EMAIL_FIELD: Field = { name: 'email', label: 'Email address', kind: 'text' };
const PASSWORD_FIELD: Field = { name: 'password', label: 'Password', kind: 'secret' };

/** The flag, then the context or PANEL_URL, then a prompt. */
export async function serverNamed(context: CommandContext): Promise<string> {
  const { given, io } = context;
  const contextName = textOf(given, 'context');
  const contexts = await openContexts(io.env);
  const known = contextName
    ? contexts.find(contextName)?.url
    : io.env.PANEL_URL || contexts.current()?.url;
  return serverUrl(textOf(given, 'url') ?? known ?? String(await readField(context, URL_FIELD)));
}

async function login(context: CommandContext): Promise<void> {
  const { given, io } = context;
  const contextName = textOf(given, 'context');
  const read = async (field: Field): Promise<string> => String(await readField(context, field));
  const url = await serverNamed(context);
  const token = given.tokenStdin
    ? (await readSecret(io)).trim()
    : await requestToken(url, await read(EMAIL_FIELD), await read(PASSWORD_FIELD), () =>
        read(CODE_FIELD),
      );
  const { user } = await rememberSignIn(io.env, { url, token, contextName });
  tell(io, `Signed in to ${url} as ${user?.account_email ?? 'a site'}.`);
  if (io.env.PANEL_TOKEN) tell(io, 'PANEL_TOKEN is set, and is used instead for as long as it is.');
}

async function logout({ given, io }: CommandContext): Promise<void> {
  const target = await findTarget({ ...io.env, PANEL_TOKEN: undefined }, textOf(given, 'context'));
  if (!target.contextName || !target.token) return tell(io, 'No sign-in is stored.');
  const warning = await signOut(io.env, target);
  if (warning) tell(io, warning);
  tell(io, `Signed out of ${target.url}.`);
}

async function whoami(context: CommandContext): Promise<void> {
  const { user, url } = await context.session();
  if (!user) throw new SignInError('This is a site key, which belongs to no user.');
  const { user_id: id, account_name: name, account_email: email, account_id: customerId } = user;
  const role = roleOf(user);
  if (wantsData(context)) return printData(context, { id, name, email, role, customerId, url });
  const lines = Object.entries({ Name: name, Email: email, Role: role, Server: url });
  await printFacts(
    context.io,
    lines.map(([label, value]) => ({ label, value })),
  );
}

export const commands: Command[] = [
  {
    name: 'login',
    summary: 'Sign in to a server, and make it the current context',
    parameters: [
      ...[URL_FIELD, EMAIL_FIELD, PASSWORD_FIELD, CODE_FIELD].flatMap((field) =>
        fieldParameters(field, false, false),
      ),
      parameter('--token-stdin', 'Read an API token from stdin, in place of email and password'),
    ],
    examples: [
      'panel login --url https://panel.example.com',
      'panel login --url https://panel.example.com --token-stdin --context work < token.txt',
    ],
    run: login,
  },
  {
    name: 'logout',
    summary: "End the current context's session",
    parameters: [],
    examples: ['panel logout'],
    run: logout,
  },
  {
    name: 'whoami',
    summary: 'Show who is signed in, and where',
    parameters: OUTPUT_FLAGS,
    examples: ['panel whoami'],
    run: whoami,
  },
];
