import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import {
  changeEmail,
  deleteAccount,
  editDetails,
  editProfile,
  removePicture,
  setPicture,
} from '../../../src/core/actions/account.ts';
import { createToken } from '../../../src/core/actions/tokens.ts';
import { accountApi } from '../../../src/core/api/account.ts';
import { tokensApi } from '../../../src/core/api/tokens.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { detailsView, profileView } from '../../../src/core/views/account.ts';
import { tokensView } from '../../../src/core/views/tokens.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { forgetUser } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { useCountries, withCountries } from '../../forms/countries.ts';
import { Avatar } from '../../kit/Avatar.tsx';
import { Card } from '../../kit/Card.tsx';
import { Copyable } from '../../kit/CopyButton.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { FormPanel, Page } from '../../kit/Page.tsx';
import { ListPage } from '../../views/List.tsx';

function CustomerCard(): ReactNode {
  const query = useRead(accountApi.customer, {});
  return (
    <Card
      title={detailsView.title}
      description={query.data && `${detailsView.purpose} Your currency is ${query.data.currency}.`}
    >
      <Loaded query={query}>
        {(customer) => <ActionForm action={editDetails} row={customer} columns={2} />}
      </Loaded>
    </Card>
  );
}

export function ProfilePage(): ReactNode {
  const query = useRead(accountApi.show, {});
  const countries = useCountries();
  return (
    <Page title={profileView.title} purpose={profileView.purpose}>
      <Loaded query={query}>
        {(profile) => (
          <>
            <Card
              title={profile.name}
              description={profile.email}
              aside={<ActionButton action={changeEmail} row={profile} />}
            >
              <div className="flex flex-wrap items-center gap-3">
                <Avatar {...profile} className="size-16 text-xl" />
                <ActionButton action={setPicture} row={profile} />
                {profile.picture && <ActionButton action={removePicture} row={profile} />}
              </div>
              <Loaded query={countries}>
                {(list) => (
                  <ActionForm
                    action={{ ...editProfile, fields: withCountries(editProfile.fields, list) }}
                    row={profile}
                    columns={2}
                  />
                )}
              </Loaded>
            </Card>
            {profile.role !== 'staff' && <CustomerCard />}
          </>
        )}
      </Loaded>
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

export function DeleteAccount(): ReactNode {
  const navigate = useNavigate();
  const leave = (): void => {
    forgetUser();
    void navigate(webPaths.login, { replace: true });
  };
  const query = useRead(accountApi.show, {});
  return (
    <Page
      title={deleteAccount.label}
      purpose="Your profile, keys, tokens and access to others' Bolts are deleted for good."
    >
      <FormPanel>
        <Loaded query={query}>
          {(profile) => <ActionForm action={deleteAccount} row={profile} onDone={leave} />}
        </Loaded>
      </FormPanel>
    </Page>
  );
}
