import type { ReactNode } from 'react';
import {
  changePassword,
  confirmMfa,
  disableMfa,
  newRecoveryCodes,
  startMfa,
} from '../../../src/core/actions/account.ts';
import { accountApi, type Profile } from '../../../src/core/api/account.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { mfaText, profileView, sessionsView } from '../../../src/core/views/account.ts';
import { tokensView } from '../../../src/core/views/tokens.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { ListSection } from '../../views/ListSection.tsx';

function MfaCard({ profile }: { readonly profile: Profile }): ReactNode {
  const buttons = [newRecoveryCodes, disableMfa, startMfa].filter(
    (action) => action.offered?.(profile) ?? true,
  );
  return (
    <Card
      title="Multi-factor authentication"
      description={`A code from your phone is asked for at each sign-in. It is ${mfaText(profile)}.`}
      aside={
        <ButtonRow>
          {buttons.map((action) => (
            <ActionButton key={action.id} action={action} row={profile} />
          ))}
        </ButtonRow>
      }
    >
      {profile.mfaPending && <ActionForm action={confirmMfa} row={profile} />}
    </Card>
  );
}

export function Security(): ReactNode {
  const query = useRead(accountApi.show, {});
  const { user } = useSession();
  return (
    <Page title="Security & Password" purpose="How you sign in, and where you are signed in.">
      <Loaded query={query}>
        {(profile) => (
          <>
            <Notice>{profileView.notice?.(profile)}</Notice>
            <Card
              title="Password"
              description="Changing it ends your other sessions."
              aside={<ActionButton action={changePassword} row={profile} />}
            />
            <MfaCard profile={profile} />
          </>
        )}
      </Loaded>
      <ListSection view={sessionsView} operation={accountApi.sessions} />
      {!user.mfa_setup_needed && (
        <Card
          title={tokensView.title}
          description={tokensView.purpose}
          aside={<ButtonLink to={webPaths.tokens}>Manage tokens</ButtonLink>}
        />
      )}
    </Page>
  );
}
