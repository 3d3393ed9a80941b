import type { ReactNode } from 'react';
import { useMatch } from 'react-router';
import type { Site } from '../../src/core/api/sites.ts';
import { holdNotice } from '../../src/core/rules/going-live.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { ButtonLink } from '../kit/Button.tsx';
import { Notice } from '../kit/Notice.tsx';

export function HoldBanner({ site }: { readonly site: Site }): ReactNode {
  const checklist = webPaths.goingLive(site.boltId, site.id);
  const isThere = useMatch(checklist);
  return (
    <Notice action={!isThere && <ButtonLink to={checklist}>Open the checklist</ButtonLink>}>
      {holdNotice(site)}
    </Notice>
  );
}
