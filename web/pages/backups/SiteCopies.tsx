import type { ReactNode } from 'react';
import { copyName, copySite } from '../../../src/core/actions/copies.ts';
import { blockedReason } from '../../../src/core/actions/form.ts';
import { copiesApi, isCopying, type SiteCopy } from '../../../src/core/api/copies.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { copiesView } from '../../../src/core/views/copies.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { useRead } from '../../data/use-read.ts';
import { Badge } from '../../kit/Badge.tsx';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Steps } from '../../kit/JobSteps.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Heading, Page } from '../../kit/Page.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { ListPage } from '../../views/List.tsx';

function Latest({ copy }: { readonly copy: SiteCopy | null | undefined }): ReactNode {
  if (copy?.status === 'FAILED')
    return (
      <Notice tone="bad">{`The last copy failed, and ${copy.targetTitle} was left as it was. ${copy.error}`}</Notice>
    );
  if (!copy || !isCopying(copy)) return null;
  return (
    <Card title={`Copying ${copyName(copy)}`}>
      <Steps steps={copy.steps} />
    </Card>
  );
}

export function SiteCopies(): ReactNode {
  const site = useSite();
  const latest = useRead(copiesApi.latest, { siteId: site.id }, { live: true });
  const heading = (
    <div className="flex items-center gap-3">
      <Heading>{copiesView.title}</Heading>
      <Badge tone="secondary">Beta</Badge>
    </div>
  );
  const start = blockedReason(copySite, site) ? (
    <ActionButton look="primary" action={copySite} row={site} />
  ) : (
    <ButtonLink look="primary" to={webPaths.newSiteCopy(site.boltId, site.id)}>
      Copy this site
    </ButtonLink>
  );
  return (
    <Page title={copiesView.title} heading={heading} purpose={copiesView.purpose} action={start}>
      <Latest copy={latest.data} />
      <ListPage
        embedded
        live
        view={copiesView}
        operation={copiesApi.history}
        within={{ siteId: site.id }}
        linkTo={({ id, permissions }) =>
          permissions.includes('job.read') ? webPaths.job(id) : undefined
        }
      />
    </Page>
  );
}
