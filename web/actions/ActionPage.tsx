import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { Action } from '../../src/core/actions/action.ts';
import { ButtonLink } from '../kit/Button.tsx';
import { FormPanel, Page } from '../kit/Page.tsx';
import { ActionForm } from './ActionForm.tsx';
import type { ActionProps } from './use-perform.tsx';

interface ActionPageProps extends Pick<ActionProps, 'action' | 'row'> {
  readonly purpose: string;
  /** Where it leads once it is done or canceled. */
  readonly back: string;
}

/** An action whose form has an address of its own. */
export function ActionPage({ purpose, back, ...props }: ActionPageProps): ReactNode {
  const navigate = useNavigate();
  const leave = (): void => void navigate(back);
  return (
    <Page title={props.action.label} purpose={purpose}>
      <FormPanel>
        <ActionForm {...props} onDone={leave} onCancel={leave} />
      </FormPanel>
    </Page>
  );
}

export function ActionLink({
  action,
  to,
}: {
  readonly action: Action;
  readonly to: string;
}): ReactNode {
  return (
    <ButtonLink look="primary" to={to}>
      <Plus aria-hidden />
      {action.label}
    </ButtonLink>
  );
}
