import type { ReactNode } from 'react';
import { Navigate } from 'react-router';
import { reloadSite } from '../../../src/core/actions/php.ts';
import {
  addAddon,
  disableSite,
  enableSite,
  setReverseProxy,
} from '../../../src/core/actions/site-admin.ts';
import { addonsApi } from '../../../src/core/api/addons.ts';
import { serversApi } from '../../../src/core/api/servers.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { dedicatedView } from '../../../src/core/views/servers.ts';
import { addonsView, siteAdminView } from '../../../src/core/views/site-admin.ts';
import { supportAccessView } from '../../../src/core/views/support-access.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { useRead } from '../../data/use-read.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { ListPage } from '../../views/List.tsx';
import { MachineCards } from './MachineCards.tsx';

export function AdminSettings(): ReactNode {
  const site = useSite();
  const switching = site.disabledReason === null ? disableSite : enableSite;
  return (
    <Page title={siteAdminView.title} purpose={siteAdminView.purpose}>
      <Notice>{site.notice}</Notice>
      <Card
        title="Availability"
        description="A disabled site shows the suspended page, and its PHP and cronjobs stop. SSH stays open, so that it can be mended."
        aside={
          <ActionButton look={site.enabled ? 'danger' : 'plain'} action={switching} row={site} />
        }
      />
      <Card
        title="Reverse proxy"
        description="Another machine answers the site's visitors, as while it moves away. Nothing of it is cached here."
      >
        <ActionForm action={setReverseProxy} row={site} />
      </Card>
      <Card
        title="PHP and config"
        description="Writes the site's config again and restarts its PHP. No request fails."
        aside={<ActionButton action={reloadSite} row={site} />}
      />
      <Card
        title="Support access"
        description="The staff whose keys open this site."
        aside={
          <ButtonLink to={webPaths.sshAccessTo(site.id)}>{supportAccessView.title}</ButtonLink>
        }
      />
    </Page>
  );
}

export function Addons(): ReactNode {
  const site = useSite();
  return (
    <ListPage
      view={addonsView}
      operation={addonsApi.list}
      within={{ siteId: site.id }}
      action={<ActionButton look="primary" action={addAddon} row={site} />}
    />
  );
}

/** For the customer too. */
export function SiteServer(): ReactNode {
  const { id, boltId, dedicated } = useSite();
  const query = useRead(serversApi.ofSite, { siteId: id }, { enabled: dedicated });
  if (!dedicated) return <Navigate to={webPaths.site(boltId, id)} replace />;
  return (
    <Page title={dedicatedView.title} purpose={dedicatedView.purpose}>
      <Loaded query={query}>
        {(server) => <MachineCards view={dedicatedView} server={server} />}
      </Loaded>
    </Page>
  );
}
