import type { ReactNode } from 'react';
import {
  deleteRedirect,
  forceHttps,
  forceHttpsTo,
  redirectToDomain,
} from '../../../src/core/actions/redirects.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { Card } from '../../kit/Card.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { SupportButton } from './SupportButton.tsx';

export function Redirection(): ReactNode {
  const site = useSite();
  return (
    <Page title="Redirection" purpose="Send visitors to HTTPS, or to one domain.">
      <Notice action={!site.enabled && <SupportButton />}>
        {site.enabled
          ? site.notice
          : `${site.notice ?? 'This site is disabled.'}\nIts redirects have no effect meanwhile.`}
      </Notice>
      <Card
        title="HTTPS settings"
        description={
          site.isLegacy
            ? 'Whoever comes over plain HTTP is sent to this domain, which needs a certificate.'
            : 'A domain that has no certificate stays on plain HTTP.'
        }
      >
        <ActionForm action={site.isLegacy ? forceHttpsTo : forceHttps} row={site} />
      </Card>
      <Card
        title="Domain-based redirection"
        description="Every other domain of the site, and its internal address, leads to this one."
        aside={site.forceDomain && <ActionButton action={deleteRedirect} row={site} />}
      >
        <ActionForm action={redirectToDomain} row={site} />
      </Card>
    </Page>
  );
}
