import type { ReactNode } from 'react';
import { SECURITY_ADDON_KEYS } from '../../../src/core/rules/security.ts';
import { AddonGate } from './AddonGate.tsx';
import { SiteSecurityPage } from './SiteSecurityPage.tsx';

export function SiteSecurity(): ReactNode {
  return (
    <SiteSecurityPage title="Security" purpose="What protects this site, and what has been found.">
      {SECURITY_ADDON_KEYS.map((addon) => (
        <AddonGate key={addon} addon={addon} />
      ))}
    </SiteSecurityPage>
  );
}
