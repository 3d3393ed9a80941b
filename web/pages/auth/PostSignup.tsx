import type { ReactNode } from 'react';
import type { Values } from '../../../src/core/actions/action.ts';
import {
  RESEND_CODE,
  SIGNUP_STEPS,
  SIGNUP_TEXTS,
  signupFields,
  signupFlow,
  SKIP_PHONE,
} from '../../../src/core/flows/signup.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { logOut } from '../../data/session.ts';
import { useFlow } from '../../data/use-flow.ts';
import { FieldControl } from '../../forms/FieldControl.tsx';
import { Button } from '../../kit/Button.tsx';
import { ConfirmModal } from '../../kit/ConfirmModal.tsx';
import { Loading } from '../../kit/Loaded.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { useDocumentTitle } from '../../kit/Page.tsx';
import { StepHeading, WizardLayout } from '../../layouts/WizardLayout.tsx';

const TOPICS = ['session'] as const;

/** The guard reads who is signed in afresh on the way out, by a new page. */
function leave(): void {
  location.assign(webPaths.login);
}

export function PostSignup(): ReactNode {
  const { state, send } = useFlow(signupFlow, TOPICS, false);
  const { step, answers, errors, busy } = state;
  const texts = step && SIGNUP_TEXTS[step];
  const fields = signupFields(state);
  useDocumentTitle('Sign up');
  return (
    <WizardLayout
      steps={SIGNUP_STEPS}
      current={texts?.at ?? 0}
      onQuit={() => void logOut()}
      exit={webPaths.login}
    >
      {texts ? <StepHeading {...texts} /> : !state.failure && <Loading />}
      <form
        noValidate
        hidden={!step && !state.failure}
        className="space-y-5"
        onSubmit={(event) => {
          event.preventDefault();
          if (step === 'signup_complete') leave();
          else send({ type: 'next' });
        }}
      >
        {fields.map((field) => (
          <FieldControl
            key={field.name}
            field={field}
            value={(answers as Values)[field.name]}
            error={errors[field.name]}
            autoComplete={field.name === 'code' ? 'one-time-code' : 'off'}
            onChange={(value) => send({ type: 'answer', answers: { [field.name]: value } })}
          />
        ))}
        <Notice tone={state.failure ? 'bad' : 'busy'}>{state.failure ?? state.note}</Notice>
        <ButtonRow>
          {step === 'phone_verification_needed' && (
            <>
              <Button look="quiet" onClick={() => send({ type: 'skip' })}>
                {SKIP_PHONE.label}
              </Button>
              <Button busy={busy === 'sendCode'} onClick={() => send({ type: 'resend' })}>
                {RESEND_CODE}
              </Button>
            </>
          )}
          <Button type="submit" look="primary" disabled={busy !== undefined}>
            {fields.length > 0
              ? 'Next'
              : step === 'signup_complete'
                ? 'Go to the panel'
                : 'Check again'}
          </Button>
        </ButtonRow>
      </form>
      {state.asking && (
        <ConfirmModal
          {...SKIP_PHONE}
          onConfirm={() => send({ type: 'confirm' })}
          onCancel={() => send({ type: 'cancel' })}
        />
      )}
    </WizardLayout>
  );
}
