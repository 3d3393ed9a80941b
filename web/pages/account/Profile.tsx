import type { ReactNode } from 'react';
import { createToken } from '../../../src/core/actions/tokens.ts';
import { tokensApi } from '../../../src/core/api/tokens.ts';
import { capitalize } from '../../../src/core/rules/text.ts';
import { tokensView } from '../../../src/core/views/tokens.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { useSession } from '../../data/session.ts';
import { Card } from '../../kit/Card.tsx';
import { Copyable } from '../../kit/CopyButton.tsx';
import { Detail, Details } from '../../kit/Details.tsx';
import { Page } from '../../kit/Page.tsx';
import { ListPage } from '../../views/List.tsx';

export function Profile(): ReactNode {
  const { user, role } = useSession();
  return (
    <Page title="Profile" purpose="Who you are signed in as.">
      <Card title="Account">
        <Details>
          <Detail label="Name">{user.account_name}</Detail>
          <Detail label="Email address">{user.account_email}</Detail>
          <Detail label="Role">{capitalize(role)}</Detail>
        </Details>
      </Card>
      <Card title="Command line" description="The same account works in the CLI and the TUI.">
        <Copyable label="Command" value={`panel login --url ${location.origin}`} />
      </Card>
    </Page>
  );
}

export function Tokens(): ReactNode {
  return (
    <ListPage
      view={tokensView}
      operation={tokensApi.list}
      action={<ActionButton look="primary" action={createToken} />}
    />
  );
}
