import { useEffect, type ReactNode } from 'react';
import { Link, Navigate, useSearchParams } from 'react-router';
import { asId } from '../../../src/core/actions/find.ts';
import { accountApi } from '../../../src/core/api/account.ts';
import { hasStatus } from '../../../src/core/api/errors.ts';
import { sitesApi } from '../../../src/core/api/sites.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { useRead } from '../../data/use-read.ts';
import { Loaded, Loading } from '../../kit/Loaded.tsx';
import { MinimalLayout } from '../../layouts/MinimalLayout.tsx';
import { siteSection } from '../../layouts/navigation.ts';

/** The feedback portal sends people here to be signed in. */
export function FeedbackSignIn(): ReactNode {
  const [query] = useSearchParams();
  const input = { companyID: query.get('companyID') ?? '', redirect: query.get('redirect') ?? '' };
  const isFromPortal = Object.values(input).some(Boolean);
  const signIn = useRead(accountApi.feedbackSignIn, input, { enabled: isFromPortal });
  const url = signIn.data?.url;
  useEffect(() => void (url && location.replace(url)), [url]);
  return (
    <MinimalLayout title="Signing in to the feedback portal">
      {isFromPortal && !hasStatus(signIn.error, 422) ? (
        <Loaded query={signIn}>{() => <Loading />}</Loaded>
      ) : (
        <p>Open the portal and sign in there. It then leads through this page.</p>
      )}
      <Link to={webPaths.landing} className="link block">
        Back to the panel
      </Link>
    </MinimalLayout>
  );
}

/** A site's own plug-ins link here, knowing only its id. `page` is the last part of a page's address. */
export function SiteRedirect(): ReactNode {
  const [query] = useSearchParams();
  const siteId = asId(query.get('site') ?? '');
  const site = useRead(sitesApi.show, { siteId: siteId ?? 0 }, { enabled: siteId !== undefined });
  if (!siteId || hasStatus(site.error, 404)) return <Navigate to={webPaths.landing} replace />;
  if (!site.data)
    return (
      <MinimalLayout title="Finding the site">
        <Loaded query={site}>{() => null}</Loaded>
      </MinimalLayout>
    );
  const { boltId } = site.data;
  const { items } = siteSection(boltId, siteId);
  const page = items.find(({ to }) => to.endsWith(`/${query.get('page')}`))?.to;
  return (
    <Navigate to={page ?? webPaths.site(boltId, siteId)} replace state={{ redirected: true }} />
  );
}
