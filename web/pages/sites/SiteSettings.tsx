import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import {
  deleteSite,
  NO_API_KEY,
  refreshApiKey,
  renameSite,
  setSiteState,
  setTimeZone,
} from '../../../src/core/actions/sites.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { Card } from '../../kit/Card.tsx';
import { Copyable } from '../../kit/CopyButton.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { LockCard } from './LockCard.tsx';

export function SiteSettings(): ReactNode {
  const site = useSite();
  const navigate = useNavigate();
  const leave = (): void => void navigate(webPaths.sites(site.boltId), { replace: true });
  return (
    <Page title="Site settings" purpose={`Rename, label, lock or delete ${site.title}.`}>
      <Notice>{site.notice}</Notice>
      <Card title="Name" description="The site's address stays as it is.">
        <ActionForm action={renameSite} row={site} />
      </Card>
      <Card
        title="Purpose"
        description="Search engines are told to leave staging and development sites out, and their mail is held."
      >
        <ActionForm action={setSiteState} row={site} />
      </Card>
      <LockCard site={site} />
      <Card title="Time zone" description="What the site's cronjobs and PHP follow.">
        <ActionForm action={setTimeZone} row={site} />
      </Card>
      <Card
        title="API key"
        description="Lets the site's own plug-ins purge its cache and manage its cronjobs."
        aside={<ActionButton action={refreshApiKey} row={site} />}
      >
        {site.apikey ? (
          <details>
            <summary className="cursor-pointer py-1">Show the key</summary>
            <Copyable label="API key" value={site.apikey} />
          </details>
        ) : (
          <p className="text-muted">{NO_API_KEY}</p>
        )}
      </Card>
      <Card
        title="Delete this site"
        description="It goes offline and its files are deleted, after a last backup that stays in the Bolt. Its databases stay too."
        aside={<ActionButton look="danger" action={deleteSite} row={site} onDone={leave} />}
      />
    </Page>
  );
}
