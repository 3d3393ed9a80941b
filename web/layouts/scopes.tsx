import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Navigate, Outlet, useMatch, useOutletContext, useParams } from 'react-router';
import { whyBoltDeleted } from '../../src/core/rules/bolt-deletion.ts';
import { asId } from '../../src/core/actions/find.ts';
import { boltsApi, type Bolt } from '../../src/core/api/bolts.ts';
import { hasStatus } from '../../src/core/api/errors.ts';
import { sitesApi, type Site } from '../../src/core/api/sites.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { useRead } from '../data/use-read.ts';
import { Loaded } from '../kit/Loaded.tsx';
import { HoldBanner } from './HoldBanner.tsx';

interface Scope {
  readonly boltId?: number;
  readonly siteId?: number;
  readonly bolt: UseQueryResult<Bolt>;
  readonly site: UseQueryResult<Site>;
}

/** The Bolt or site that the address names. A site knows its Bolt's name, so only one is read. */
export function useScope(): Scope {
  // The Bolt of a transfer is not the visitor's yet.
  const [named, isTransfer] = [useParams(), useMatch(webPaths.transfer(':boltId'))];
  const params = isTransfer ? {} : named;
  const [boltId, siteId] = [asId(params.boltId ?? ''), asId(params.siteId ?? '')];
  const bolt = useRead(
    boltsApi.show,
    { boltId: boltId ?? 0 },
    { enabled: Boolean(boltId) && !params.siteId },
  );
  const site = useRead(sitesApi.show, { siteId: siteId ?? 0 }, { enabled: Boolean(siteId) });
  return { boltId, siteId, bolt, site };
}

export function BoltScope(): ReactNode {
  const { boltId, bolt } = useScope();
  if (!boltId) return <Navigate to={webPaths.landing} replace />;
  if (hasStatus(bolt.error, 404)) return <Navigate to={webPaths.bolts} replace />;
  if (bolt.data && whyBoltDeleted(bolt.data)) return <Navigate to={webPaths.archive} replace />;
  return <Loaded query={bolt}>{(loaded) => <Outlet key={boltId} context={loaded} />}</Loaded>;
}

export function SiteScope(): ReactNode {
  const { boltId, siteId, site } = useScope();
  if (!boltId || !siteId) return <Navigate to={webPaths.landing} replace />;
  if (hasStatus(site.error, 404) || site.data?.isDeleted)
    return <Navigate to={webPaths.sites(boltId)} replace />;
  if (site.data && site.data.boltId !== boltId)
    return <Navigate to={webPaths.site(site.data.boltId, siteId)} replace />;
  return (
    <Loaded query={site}>
      {(loaded) => (
        <>
          <HoldBanner site={loaded} />
          <Outlet key={siteId} context={loaded} />
        </>
      )}
    </Loaded>
  );
}

export function useBolt(): Bolt {
  return useOutletContext();
}

export function useSite(): Site {
  return useOutletContext();
}
