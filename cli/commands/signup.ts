import type { Action } from '../../src/core/actions/action.ts';
import { performAction } from '../../src/core/actions/perform.ts';
import {
  LINK_FIELD,
  requestReset,
  resendMail,
  resetPassword,
  signUp,
} from '../../src/core/actions/signup.ts';
import { ACCOUNT_TYPES, signupApi } from '../../src/core/api/signup.ts';
import { FlowRunner } from '../../src/core/flows/runner.ts';
import { SIGNUP_TEXTS, signupFlow } from '../../src/core/flows/signup.ts';
import { textOf } from '../../src/terminal/joined.ts';
import { guestClient, rememberSignIn } from '../../src/terminal/session.ts';
import { actionCommand, readValues } from '../builders/action-command.ts';
import { EXIT, parameter, type Command, type CommandContext } from '../command.ts';
import { fieldParameters, readField } from '../input/fields.ts';
import { tell } from '../output/print.ts';
import { serverNamed, URL_FIELD } from './auth.ts';

const URL_PARAMETERS = fieldParameters(URL_FIELD, false, false);

/** The command of an action that needs no sign-in. */
function guestCommand(action: Action, summary: string, readAll = readValues): Command {
  return {
    ...actionCommand(action),
    summary,
    parameters: [
      ...action.fields.flatMap((field) =>
        fieldParameters(field, action.command.arguments?.includes(field.name) ?? false, false),
      ),
      ...URL_PARAMETERS,
    ],
    async run(context) {
      const client = guestClient(await serverNamed(context));
      tell(
        context.io,
        (await performAction(client, action, undefined, await readAll(context, action))).message,
      );
    },
  };
}

/** A password that comes through a pipe was not typed, and so needs no repeating. */
const readSignUp: typeof readValues = async (context, action) => {
  if (!context.given.passwordStdin || context.given.confirmationStdin)
    return readValues(context, action);
  const values = await readValues(context, {
    ...action,
    fields: action.fields.filter(({ name }) => name !== 'password_confirmation'),
  });
  return { ...values, password_confirmation: values.password };
};

async function verify(context: CommandContext): Promise<void> {
  const { io, given } = context;
  const link = String(await readField(context, LINK_FIELD, true));
  const url = URL.canParse(link) && !given.url ? new URL(link).origin : await serverNamed(context);
  const { email, session } = await guestClient(url).call(signupApi.verifyEmail, { token: link });
  if (session?.access_token)
    await rememberSignIn(io.env, {
      url,
      token: session.access_token,
      contextName: textOf(given, 'context'),
    });
  tell(io, `${email} is verified.${session ? ' Finish with `panel account setup`.' : ''}`);
}

/** Drives the same wizard as the web and the TUI, as far as the flags take it. */
async function setUp({ session, given, io }: CommandContext): Promise<number> {
  let cause: unknown;
  const runner = new FlowRunner(signupFlow, {
    client: (await session()).client,
    drafts: false,
    onError: (error) => (cause = error),
  });
  const send = async (...types: ('next' | 'resend' | 'skip' | 'confirm')[]): Promise<void> => {
    for (const type of types) await runner.send({ type });
    if (cause instanceof Error) throw cause;
  };
  await runner.open();
  await send();
  const { code, mobile, type: accountType, company, currency } = given;
  const answers = Object.entries({ code, mobile, accountType, company, currency }).filter(
    ([, value]) => value !== undefined,
  );
  await runner.send({ type: 'answer', answers: Object.fromEntries(answers) });

  if (runner.getState().step === 'phone_verification_needed') {
    if (given.skipPhone) await send('skip', 'confirm');
    else if (code) await send('next');
    else if (given.resend || mobile) await send('resend');
  }
  if (runner.getState().step === 'intent_verification_needed' && accountType) await send('next');

  const { step = 'signup_complete', note } = runner.getState();
  const { title, intro, at } = SIGNUP_TEXTS[step];
  tell(
    io,
    `${title}. ${note ?? intro}${[' Give it with --code.', ' Give --type, and --currency if you wish.', ''][at]}`,
  );
  return step === 'signup_complete' ? 0 : EXIT.pending;
}

export const commands: Command[] = [
  guestCommand(signUp, 'Sign up for an account', readSignUp),
  guestCommand(resendMail, signupApi.resendMail.summary),
  guestCommand(requestReset, signupApi.requestReset.summary),
  guestCommand(resetPassword, 'Set a new password by the mailed link'),
  {
    name: 'account verify',
    summary: 'Confirm an address by the mailed link',
    parameters: [...fieldParameters(LINK_FIELD, true, false), ...URL_PARAMETERS],
    examples: ['panel account verify LINK'],
    run: verify,
  },
  {
    name: 'account setup',
    summary: 'Finish signing up; exits 8 while a step is left',
    parameters: [
      parameter('--code <code>', 'The code from the SMS'),
      parameter('--resend', 'Send a new code'),
      parameter('--mobile <number>', 'Send a new code to this number'),
      parameter('--skip-phone', 'Have staff verify the account instead'),
      parameter('--type <type>', "The account's type", ACCOUNT_TYPES),
      parameter('--company <name>', 'For a business or an agency'),
      parameter('--currency <code>', "The provider's first if absent"),
    ],
    examples: ['panel account setup --code 123456 --type personal'],
    run: setUp,
  },
];
