import { ACCOUNT_TYPE_CHOICES } from '../actions/account.ts';
import type { Field, Values } from '../actions/action.ts';
import { splitFailure } from '../actions/form.ts';
import { accountApi, type Customer } from '../api/account.ts';
import { authApi, type UserInfo } from '../api/auth.ts';
import { catalogueApi } from '../api/catalogue.ts';
import type { FieldErrors } from '../api/errors.ts';
import { signupApi } from '../api/signup.ts';
import { settle as settleFlow, type Flow, type Move } from './flow.ts';

type Step = UserInfo['signup_state'];
type Effect = 'load' | 'sendCode' | 'verify' | 'skip' | 'setType';

export interface SignupState {
  readonly step?: Step;
  readonly answers: {
    mobile: string;
    code: string;
    accountType: string;
    company: string;
    currency: string;
  };
  readonly currencies: readonly string[];
  readonly busy?: Effect;
  /** The person is being asked whether to skip the phone. */
  readonly asking?: boolean;
  readonly errors: FieldErrors;
  readonly failure?: string;
  readonly note?: string;
}

export type SignupEvent =
  | { readonly type: 'opened' | 'next' | 'resend' | 'skip' | 'confirm' | 'cancel' | 'sent' }
  | { readonly type: 'answer'; readonly answers: Values }
  | {
      readonly type: 'loaded';
      readonly step: Step;
      readonly mobile: string;
      readonly currencies: string[];
    }
  | { readonly type: 'moved'; readonly signupState: Step }
  | { readonly type: 'failed'; readonly error: unknown };

export const SIGNUP_STEPS = ['Mobile verification', 'Account setup', 'Done'];

export const SIGNUP_TEXTS: Record<Step, { at: number; title: string; intro: string }> = {
  phone_verification_needed: {
    at: 0,
    title: 'Verify your mobile number',
    intro: 'Enter the code from the SMS, or have a new one sent.',
  },
  intent_verification_needed: {
    at: 1,
    title: 'Set up your account',
    intro: 'The currency cannot be changed later.',
  },
  manual_verification_needed: {
    at: 2,
    title: 'We are verifying your account',
    intro: 'You will get a mail when staff have looked at it.',
  },
  signup_complete: {
    at: 2,
    title: 'Your account is ready',
    intro: 'You can now create your first Bolt.',
  },
};

export const SKIP_PHONE = {
  label: 'Skip verification',
  question: 'Staff must then verify your account by hand before you can use it. Skip?',
};
export const RESEND_CODE = 'Resend code';
const STILL_WAITING = 'Your account is still waiting to be verified.';

export function signupFields({ step, currencies, answers }: SignupState): Field[] {
  if (step === 'phone_verification_needed')
    return [
      { name: 'code', label: 'Code', kind: 'text' },
      { name: 'mobile', label: 'Mobile number', hint: 'Where a new code is sent', kind: 'text' },
    ];
  if (step !== 'intent_verification_needed') return [];
  return [
    { name: 'accountType', label: 'Account type', kind: 'choice', choices: ACCOUNT_TYPE_CHOICES },
    ...(answers.accountType === 'personal'
      ? []
      : [{ name: 'company', label: 'Company', kind: 'text' } as const]),
    {
      name: 'currency',
      label: 'Currency',
      kind: 'choice',
      choices: currencies.map((value) => ({ value, label: value })),
    },
  ];
}

function settle(state: SignupState, changes: Partial<SignupState>): Move<SignupState, Effect> {
  return settleFlow(state, { asking: false, note: undefined, ...changes });
}

function begin(state: SignupState, effect: Effect | false): Move<SignupState, Effect> {
  return effect && !state.busy ? { ...settle(state, { busy: effect }), effect } : { state };
}

function transition(state: SignupState, event: SignupEvent): Move<SignupState, Effect> {
  const atPhone = state.step === 'phone_verification_needed';
  switch (event.type) {
    case 'opened':
      return begin(state, 'load');
    case 'loaded': {
      const { step, mobile, currencies } = event;
      return settle(state, {
        step,
        currencies,
        note:
          step === state.step && step === 'manual_verification_needed' ? STILL_WAITING : undefined,
        answers: { ...state.answers, mobile, currency: currencies[0] ?? '' },
      });
    }
    case 'answer':
      return state.busy
        ? { state }
        : settle(state, { answers: { ...state.answers, ...event.answers } });
    case 'next':
      return begin(
        state,
        atPhone ? 'verify' : state.step === 'intent_verification_needed' ? 'setType' : 'load',
      );
    case 'resend':
      return begin(state, atPhone && 'sendCode');
    case 'skip':
      return { state: { ...state, asking: atPhone, note: undefined } };
    case 'confirm':
      return begin(state, state.asking === true && 'skip');
    case 'cancel':
      return settle(state, {});
    case 'sent':
      return settle(state, {
        answers: { ...state.answers, code: '' },
        note: 'A new code is on its way.',
      });
    case 'moved':
      return settle(state, { step: event.signupState });
    case 'failed': {
      const { errors, failure } = splitFailure(signupFields(state), event.error);
      return settle(state, { errors, failure });
    }
  }
}

/** The account itself says how far it is, so there is no draft: run it with `drafts: false`. */
export const signupFlow: Flow<SignupState, SignupEvent, Effect> = {
  id: 'signup',
  start: () => ({
    answers: { mobile: '', code: '', accountType: 'personal', company: '', currency: '' },
    currencies: [],
    errors: {},
  }),
  restore: () => undefined,
  toDraft: () => undefined,
  kept: () => undefined,
  opened: { type: 'opened' },
  failed: (error) => ({ type: 'failed', error }),
  transition,
  effects: {
    async load(_state, { client }) {
      const [user, profile, { currencies }] = await Promise.all([
        client.call(authApi.userInfo, {}),
        client.call(accountApi.show, {}),
        client.call(catalogueApi.brand, {}),
      ]);
      return { type: 'loaded', step: user.signup_state, mobile: profile.mobile ?? '', currencies };
    },
    async sendCode({ answers: { mobile } }, { client }) {
      await client.call(signupApi.sendCode, { mobile });
      return { type: 'sent' };
    },
    verify: async ({ answers: { code } }, { client }) => ({
      type: 'moved',
      ...(await client.call(signupApi.verifyPhone, { code })),
    }),
    skip: async (_state, { client }) => ({
      type: 'moved',
      ...(await client.call(signupApi.skipPhone, {})),
    }),
    async setType({ answers: { accountType, company, currency } }, { client }) {
      const input = {
        accountType: accountType as Customer['accountType'],
        currency,
        company: (accountType !== 'personal' && company.trim()) || undefined,
      };
      return { type: 'moved', ...(await client.call(signupApi.setAccountType, input)) };
    },
  },
};
