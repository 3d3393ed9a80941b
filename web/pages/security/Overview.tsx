import type { ReactNode } from 'react';
import { disableScanner, enableScanner } from '../../../src/core/actions/security.ts';
import { securityApi } from '../../../src/core/api/security.ts';
import type { Site } from '../../../src/core/api/sites.ts';
import { standingsApi, type SiteStanding } from '../../../src/core/api/standings.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { CHECKS, type Check } from '../../../src/core/views/standings.ts';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { Cell } from '../../views/Cell.tsx';
import { ActionSwitch } from '../sites/ActionSwitch.tsx';
import { useAddons } from './AddonGate.tsx';
import { SiteSecurityPage } from './SiteSecurityPage.tsx';

function ScannerCard({ site }: { readonly site: Site }): ReactNode {
  const { asStaff } = useSession().client;
  const { data } = useRead(securityApi.scanner, { siteId: site.id }, { enabled: asStaff });
  if (!asStaff || !data || !(data.eligible || data.enabled)) return null;
  return (
    <Card
      title="Malware scanner"
      description="For staff: turned on here, it is free of charge."
      aside={
        <ActionSwitch
          label="Malware scanner"
          site={site}
          isOn={data.enabled}
          turnOn={enableScanner}
          turnOff={disableScanner}
        />
      }
    />
  );
}

function CheckCard({
  check,
  standing,
}: {
  readonly check: Check;
  readonly standing: SiteStanding;
}): ReactNode {
  const aside = (
    <div className="flex items-center gap-3">
      <Cell column={check} row={standing} />
      <ButtonLink to={check.path(standing.boltId, standing.id)} aria-label={`Open ${check.label}`}>
        Open
      </ButtonLink>
    </div>
  );
  return <Card title={check.label} description={check.summary(standing)} aside={aside} />;
}

export function SiteSecurity(): ReactNode {
  const site = useSite();
  const domain = useAddons(site.id).data;
  const manage = domain && (
    <ButtonLink look="primary" to={webPaths.securityCheckoutFor(domain.id)}>
      Manage add-ons
    </ButtonLink>
  );
  return (
    <SiteSecurityPage
      title="Security"
      purpose="What protects this site, and what has been found."
      action={manage}
    >
      <Loaded query={useRead(standingsApi.show, { siteId: site.id }, { live: true })}>
        {(standing) =>
          CHECKS.map((check) => <CheckCard key={check.label} {...{ check, standing }} />)
        }
      </Loaded>
      <ScannerCard site={site} />
    </SiteSecurityPage>
  );
}
