import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Site } from '../../../src/core/api/sites.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { ButtonLink } from '../../kit/Button.tsx';

export function siteLink(site: Site): string {
  return webPaths.site(site.boltId, site.id);
}

export function CreateBoltButton(): ReactNode {
  return (
    <ButtonLink look="primary" to={webPaths.createBolt}>
      <Plus aria-hidden /> Create Bolt
    </ButtonLink>
  );
}
