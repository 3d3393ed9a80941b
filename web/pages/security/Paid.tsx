import type { ReactNode } from 'react';
import { Navigate, useSearchParams } from 'react-router';
import { asId } from '../../../src/core/actions/find.ts';
import { securityApi } from '../../../src/core/api/security.ts';
import { awaitedPayment } from '../../../src/core/rules/billing.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { offersView } from '../../../src/core/views/security.ts';
import { useRead } from '../../data/use-read.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { PlainTable } from '../../views/PlainTable.tsx';

/** Coming here proves nothing, so it shows what the server has turned on. */
export function SecurityPaid(): ReactNode {
  const domainId = asId(useSearchParams()[0].get('domain') ?? '');
  const query = useRead(
    securityApi.addons,
    { domainId: domainId ?? 0 },
    { enabled: domainId !== undefined, live: true },
  );
  if (!domainId) return <Navigate to={webPaths.allSecurity} replace />;
  return (
    <Loaded query={query}>
      {({ domain, addons, boltId, environmentId }) => (
        <Page
          title={
            addons.some(({ enabled }) => enabled) ? 'Your add-ons are on' : 'No add-on is on yet'
          }
          purpose={`For ${domain}. The first checks start by themselves.`}
          action={
            <ButtonLink look="primary" to={webPaths.siteSecurity(boltId, environmentId)}>
              Open the site's security
            </ButtonLink>
          }
        >
          <Notice>{addons.map(awaitedPayment).find(Boolean)}</Notice>
          <PlainTable view={offersView} rows={addons} />
        </Page>
      )}
    </Loaded>
  );
}
