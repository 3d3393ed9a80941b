import type { ReactNode } from 'react';
import {
  deleteRedirect,
  forceHttps,
  forceHttpsTo,
  redirectToDomain,
} from '../../../src/core/actions/redirects.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { useBrand } from '../../data/session.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { useSite } from '../../layouts/scopes.tsx';

export function Redirection(): ReactNode {
  const site = useSite();
  const supportUrl = useBrand()?.supportUrl;
  const support = supportUrl && (
    <ButtonLink to={supportUrl} target="_blank" rel="noreferrer">
      Contact support
    </ButtonLink>
  );
  return (
    <Page title="Redirection" purpose="Send visitors to HTTPS, or to one domain.">
      <Notice action={support}>
        {site.enabled ? null : 'This site is disabled, so its redirects have no effect.'}
      </Notice>
      <Notice>{site.notice}</Notice>
      <Card
        title="HTTPS settings"
        description="A domain that has no certificate stays on plain HTTP."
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
