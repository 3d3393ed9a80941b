import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { asId } from '../../../src/core/actions/find.ts';
import { blockedReason } from '../../../src/core/actions/form.ts';
import { createSite } from '../../../src/core/actions/sites.ts';
import { boltsApi, type Bolt } from '../../../src/core/api/bolts.ts';
import { sitesApi } from '../../../src/core/api/sites.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { archiveView, boltsView } from '../../../src/core/views/bolts.ts';
import { boltSitesView } from '../../../src/core/views/sites.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ButtonLink } from '../../kit/Button.tsx';
import { useBolt } from '../../layouts/scopes.tsx';
import { ListPage } from '../../views/List.tsx';
import { CreateBoltButton, siteLink } from './links.tsx';

export function CreateSiteButton({ bolt }: { readonly bolt: Bolt }): ReactNode {
  if (blockedReason(createSite, bolt))
    return <ActionButton look="primary" action={createSite} row={bolt} />;
  return (
    <ButtonLink look="primary" to={webPaths.createSite(bolt.id)}>
      <Plus aria-hidden /> {createSite.label}
    </ButtonLink>
  );
}

export function BoltList(): ReactNode {
  const customerId = asId(useSearchParams()[0].get('customer') ?? '');
  const view = customerId
    ? { ...boltsView, purpose: `The Bolts of customer ${customerId}.` }
    : boltsView;
  return (
    <ListPage
      view={view}
      operation={boltsApi.list}
      within={{ customerId }}
      linkTo={(bolt) => webPaths.bolt(bolt.id)}
      action={
        <span className="flex gap-2">
          <ButtonLink look="quiet" to={webPaths.archive}>
            {archiveView.title}
          </ButtonLink>
          <CreateBoltButton />
        </span>
      }
    />
  );
}

export function BoltSites(): ReactNode {
  const bolt = useBolt();
  return (
    <ListPage
      view={boltSitesView}
      operation={sitesApi.listInBolt}
      within={{ boltId: bolt.id }}
      linkTo={siteLink}
      action={<CreateSiteButton bolt={bolt} />}
    />
  );
}

export function Archive(): ReactNode {
  return <ListPage view={archiveView} operation={boltsApi.archive} />;
}
