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
import { useKeys } from '../keys/use-keys.ts';
import { Line, Paragraph, Title } from '../kit/Line.tsx';
import { boltsScreen } from '../places/hosting.ts';
import { useShell, type Screen } from '../shell.ts';
import { Stepper } from './Stepper.tsx';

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
    atPhone && { keys: ['ctrl+r'], label: RESEND_CODE.toLowerCase(), run: send('resend') },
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
    <>
      <Stepper steps={SIGNUP_STEPS} current={at} />
      <Line />
      <Title>{title}</Title>
      <Paragraph dim>{intro}</Paragraph>
      <Line />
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
      <Paragraph tone={failure ? 'bad' : 'good'}>{failure ?? note ?? ''}</Paragraph>
    </>
  );
}

export function signupScreen(): Screen {
  return { crumb: 'Sign-up', body: <SignupWizard /> };
}
