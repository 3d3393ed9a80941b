import { useEffect, useState, useSyncExternalStore, type ReactNode } from 'react';
import { FlowRunner } from '../../src/core/flows/runner.ts';
import {
  RESEND_CODE,
  SIGNUP_STEPS,
  SIGNUP_TEXTS,
  signupFields,
  signupFlow,
  SKIP_PHONE,
} from '../../src/core/flows/signup.ts';
import { Confirm } from '../actions/Confirm.tsx';
import { Form } from '../forms/Form.tsx';
import { hintOf } from '../keys/keyboard.ts';
import { useKeys } from '../keys/use-keys.ts';
import { Paragraph } from '../kit/Line.tsx';
import { boltsScreen } from '../places/hosting.ts';
import { useShell, type Screen } from '../shell.ts';
import { WizardPage } from './WizardPage.tsx';

function SignupWizard(): ReactNode {
  const shell = useShell();
  const [runner] = useState(
    () =>
      new FlowRunner(signupFlow, { client: shell.client, drafts: false, onError: shell.explain }),
  );
  useEffect(() => void runner.open(), [runner]);
  const state = useSyncExternalStore(runner.subscribe, runner.getState);
  const { step, asking, failure, note } = state;
  const send = (type: 'next' | 'resend' | 'skip' | 'confirm' | 'cancel') => () =>
    void runner.send({ type });
  const quit = { label: 'sign out', run: shell.signOut };
  const fields = signupFields(state);
  const atPhone = step === 'phone_verification_needed' && !asking;
  const isDone = step === 'signup_complete';
  useKeys('dialog', [
    atPhone && { keys: ['ctrl+r'], label: hintOf(RESEND_CODE), run: send('resend') },
    atPhone && { keys: ['ctrl+s'], label: 'skip', run: send('skip') },
    fields.length === 0 && {
      keys: ['enter'],
      label: isDone ? 'go on' : 'check again',
      run: isDone ? () => shell.jump(boltsScreen()) : send('next'),
    },
    fields.length === 0 && { keys: ['esc'], ...quit },
  ]);
  if (!step)
    return <Paragraph tone={failure ? 'bad' : 'neutral'}>{failure ?? 'Loading…'}</Paragraph>;

  const { at, title, intro } = SIGNUP_TEXTS[step];
  return (
    <WizardPage
      steps={SIGNUP_STEPS}
      current={at}
      title={title}
      intro={intro}
      notes={[{ text: failure ?? note, tone: failure ? 'bad' : 'good' }]}
    >
      {asking && (
        <Confirm
          question={SKIP_PHONE.question}
          noun=""
          onConfirm={send('confirm')}
          onCancel={send('cancel')}
        />
      )}
      {!asking && fields.length > 0 && (
        <Form
          key={step}
          fields={fields}
          values={state.answers}
          errors={state.errors}
          submitsAnywhere={atPhone}
          submit={{ label: 'next step', run: send('next') }}
          cancel={quit}
          onChange={(name, value) =>
            void runner.send({ type: 'answer', answers: { [name]: value } })
          }
        />
      )}
    </WizardPage>
  );
}

export function signupScreen(): Screen {
  return { crumb: 'Sign-up', body: <SignupWizard /> };
}
