import type { ReactNode } from 'react';
import type { Site } from '../../../src/core/api/sites.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Notice } from '../../kit/Notice.tsx';

/** For a site with a domain: adding one leaves WordPress on the internal address, which few expect. */
export function OwnAddressNotice({ site }: { readonly site: Site }): ReactNode {
  const isLeft = site.cms !== null && site.primaryUrl === site.internalUrl;
  const link = (
    <ButtonLink to={webPaths.goingLive(site.boltId, site.id)}>See what is left</ButtonLink>
  );
  return (
    <Notice action={link}>
      {isLeft
        ? 'WordPress still uses its internal address. To go live, give it your domain.'
        : null}
    </Notice>
  );
}
