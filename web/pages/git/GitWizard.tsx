import { useState, type ReactNode } from 'react';
import type { Values } from '../../../src/core/actions/action.ts';
import { connectGit, hookFacts, keyFacts, testGit } from '../../../src/core/actions/git.ts';
import { gitFlow } from '../../../src/core/flows/git/flow.ts';
import {
  FINISH,
  GIT_FIELDS,
  GIT_STEP_TEXTS,
  GIT_STEPS,
  type GitEvent,
  type GitStep,
  type GitWizardState,
} from '../../../src/core/flows/git/state.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { Facts } from '../../actions/Facts.tsx';
import { useFlow } from '../../data/use-flow.ts';
import { FieldControl } from '../../forms/FieldControl.tsx';
import { Button, ButtonLink } from '../../kit/Button.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { useDocumentTitle } from '../../kit/Page.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { PlainWizard, StepForm } from '../../layouts/WizardLayout.tsx';

interface StepProps {
  readonly state: GitWizardState;
  readonly exit: string;
  send(event: GitEvent): void;
}

function ProvideDetails({ state, send }: StepProps): ReactNode {
  const values: Values = { ...state };
  return (
    <StepForm send={send}>
      {GIT_FIELDS.map((field, index) => (
        <FieldControl
          key={field.name}
          field={field}
          value={values[field.name]}
          error={state.errors[field.name]}
          autoFocus={index === 0}
          onChange={(value) => send({ type: 'answer', answers: { [field.name]: value } })}
        />
      ))}
      <ButtonRow>
        <Button type="submit" look="primary" busy={state.busy !== undefined}>
          Next
        </Button>
      </ButtonRow>
    </StepForm>
  );
}

function DeployKey({ state: { git, busy }, send }: StepProps): ReactNode {
  return (
    <>
      {git && <Facts facts={keyFacts(git)} />}
      <ButtonRow>
        <Button disabled={busy !== undefined} onClick={() => send({ type: 'back' })}>
          Previous
        </Button>
        {git?.deployKeysUrl && (
          <ButtonLink to={git.deployKeysUrl} target="_blank" rel="noreferrer">
            Open the git host
          </ButtonLink>
        )}
        <Button look="primary" busy={busy !== undefined} onClick={() => send({ type: 'next' })}>
          {testGit.label}
        </Button>
      </ButtonRow>
    </>
  );
}

function Completing({ state: { git }, exit }: StepProps): ReactNode {
  return (
    <>
      {git && <Facts facts={hookFacts(git)} />}
      <ButtonRow>
        <ButtonLink look="primary" to={exit}>
          {FINISH}
        </ButtonLink>
      </ButtonRow>
    </>
  );
}

const BODIES: Record<GitStep, (props: StepProps) => ReactNode> = {
  connect_repository: ProvideDetails,
  deploy_key: DeployKey,
  completing: Completing,
};

export function GitWizard(): ReactNode {
  const site = useSite();
  const [flow] = useState(() => gitFlow(site.id));
  const { state, send, quit } = useFlow(flow, connectGit.operation.topics);
  useDocumentTitle(connectGit.label);
  const [Body, exit] = [BODIES[state.step], webPaths.git(site.boltId, site.id)];
  return (
    <PlainWizard steps={GIT_STEPS} texts={GIT_STEP_TEXTS} state={state} quit={quit} exit={exit}>
      <Body state={state} send={send} exit={exit} />
    </PlainWizard>
  );
}
