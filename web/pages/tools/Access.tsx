import type { ReactNode } from 'react';
import { Navigate, useNavigate, useParams } from 'react-router';
import { asId } from '../../../src/core/actions/find.ts';
import { blockedReason } from '../../../src/core/actions/form.ts';
import {
  addSiteKey,
  addUserKey,
  deleteKey,
  grantAccess,
  setSshAccess,
} from '../../../src/core/actions/ssh.ts';
import { hasStatus } from '../../../src/core/api/errors.ts';
import type { Site } from '../../../src/core/api/sites.ts';
import { sshApi } from '../../../src/core/api/ssh.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { grantsView, keysView } from '../../../src/core/views/ssh.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { usePerform } from '../../actions/use-perform.tsx';
import { useRead } from '../../data/use-read.ts';
import { FieldControl } from '../../forms/FieldControl.tsx';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Details } from '../../kit/Details.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { ColumnDetail } from '../../views/Cell.tsx';
import { ListPage } from '../../views/List.tsx';
import { SiteList } from '../../views/SiteList.tsx';
import { LoginCard } from '../sites/LoginCard.tsx';
import { SupportButton } from '../sites/SupportButton.tsx';

function LegacySwitch({ site }: { readonly site: Site }): ReactNode {
  const { busy, perform } = usePerform();
  const turn = (on: unknown): void =>
    void perform({ action: { ...setSshAccess, fields: [], fixed: { ssh: on } }, row: site });
  return (
    <>
      <Notice action={<SupportButton />}>
        This is a legacy site. Contact support to have it migrated.
      </Notice>
      <fieldset disabled={busy || blockedReason(setSshAccess, site) !== undefined}>
        <FieldControl
          field={{ name: 'ssh', label: 'Allow SSH and SFTP', kind: 'switch' }}
          value={site.ssh}
          onChange={turn}
        />
      </fieldset>
    </>
  );
}

export function Access(): ReactNode {
  const site = useSite();
  return (
    <Page title="Access" purpose="Who can reach this site's files and shell, over SSH and SFTP.">
      <Notice>{site.notice}</Notice>
      <Card title="SSH and SFTP">
        {site.isLegacy ? (
          <LegacySwitch site={site} />
        ) : (
          <ActionForm action={setSshAccess} row={site} />
        )}
      </Card>
      <SiteList
        site={site}
        view={keysView}
        operation={sshApi.listKeys}
        aside={<ActionButton action={addSiteKey} row={site} />}
        linkTo={(key) => webPaths.siteSshKey(site.boltId, site.id, key.id)}
      />
      <SiteList
        site={site}
        view={grantsView}
        operation={sshApi.listGrantsInSite}
        aside={
          <ButtonRow>
            <ButtonLink look="quiet" to={webPaths.sshKeys}>
              Your keys
            </ButtonLink>
            <ActionButton action={grantAccess} row={site} />
          </ButtonRow>
        }
      />
      <LoginCard site={site} />
    </Page>
  );
}

export function UserKeys(): ReactNode {
  return (
    <ListPage
      view={keysView}
      operation={sshApi.listKeys}
      linkTo={(key) => webPaths.sshKey(key.id)}
      action={<ActionButton look="primary" action={addUserKey} />}
    />
  );
}

export function KeyPage(): ReactNode {
  const { boltId, siteId, keyId = '' } = useParams();
  const navigate = useNavigate();
  const list = boltId && siteId ? webPaths.access(boltId, siteId) : webPaths.sshKeys;
  const query = useRead(sshApi.showKey, { keyId: asId(keyId) ?? 0 });
  if (hasStatus(query.error, 404)) return <Navigate to={list} replace />;
  return (
    <Loaded query={query}>
      {(key) => (
        <Page
          title={key.comment}
          purpose="An SSH public key."
          action={
            <ActionButton
              look="danger"
              action={deleteKey}
              endsAnyway
              row={key}
              onDone={() => navigate(list, { replace: true })}
            />
          }
        >
          <Card title="Key">
            <Details>
              {keysView.details?.map((column) => (
                <ColumnDetail key={column.label} column={column} row={key} />
              ))}
            </Details>
          </Card>
        </Page>
      )}
    </Loaded>
  );
}
