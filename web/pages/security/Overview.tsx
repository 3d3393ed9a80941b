import type { ReactNode } from 'react';
import { disableScanner, enableScanner } from '../../../src/core/actions/security.ts';
import { securityApi } from '../../../src/core/api/security.ts';
import type { Site } from '../../../src/core/api/sites.ts';
import { SECURITY_ADDON_KEYS } from '../../../src/core/rules/security.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { Card } from '../../kit/Card.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { AddonGate } from './AddonGate.tsx';
import { SiteSecurityPage } from './SiteSecurityPage.tsx';

function ScannerCard({ site }: { readonly site: Site }): ReactNode {
  const { asStaff } = useSession().client;
  const { data } = useRead(securityApi.scanner, { siteId: site.id }, { enabled: asStaff });
  if (!asStaff || !data || !(data.eligible || data.enabled)) return null;
  return (
    <Card
      title="Malware scanner"
      description="For staff: turned on here, it is free of charge."
      aside={<ActionButton action={data.enabled ? disableScanner : enableScanner} row={site} />}
    />
  );
}

export function SiteSecurity(): ReactNode {
  return (
    <SiteSecurityPage title="Security" purpose="What protects this site, and what has been found.">
      <ScannerCard site={useSite()} />
      {SECURITY_ADDON_KEYS.map((addon) => (
        <AddonGate key={addon} addon={addon} />
      ))}
    </SiteSecurityPage>
  );
}
