import type { ReactNode } from 'react';
import { checkOutAddons } from '../../../src/core/actions/security.ts';
import { standingsApi } from '../../../src/core/api/standings.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { standingsView } from '../../../src/core/views/standings.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Page } from '../../kit/Page.tsx';
import { ListPage } from '../../views/List.tsx';

export function StandingList(): ReactNode {
  return (
    <ListPage
      embedded
      view={standingsView}
      operation={standingsApi.list}
      linkTo={({ boltId, id }) => webPaths.siteSecurity(boltId, id)}
    />
  );
}

export function AllSecurity(): ReactNode {
  const links = (
    <div className="flex flex-wrap gap-2">
      <ButtonLink to={webPaths.malwareDetection}>Malware detection</ButtonLink>
      <ButtonLink to={webPaths.vulnerabilities}>Vulnerabilities</ButtonLink>
      <ButtonLink look="primary" to={webPaths.securityCheckout}>
        {checkOutAddons.label}
      </ButtonLink>
    </div>
  );
  return (
    <Page title={standingsView.title} purpose={standingsView.purpose} action={links}>
      <StandingList />
    </Page>
  );
}
