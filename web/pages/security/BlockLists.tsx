import { useState, type ReactNode } from 'react';
import {
  addExemptPath,
  blockIpOnSite,
  lookupText,
  lookUpVisitor,
} from '../../../src/core/actions/protections.ts';
import { protectionsApi, type AddressLookup } from '../../../src/core/api/protections.ts';
import type { Site } from '../../../src/core/api/sites.ts';
import { COUNTRY_CREDIT } from '../../../src/core/rules/block-lists.ts';
import {
  countryListsView,
  exemptPathsView,
  siteIpBlocksView,
} from '../../../src/core/views/protections.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { Card } from '../../kit/Card.tsx';
import { Detail, Details } from '../../kit/Details.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { SiteList } from '../../views/SiteList.tsx';
import { SiteSecurityPage } from './SiteSecurityPage.tsx';

function LookupCard({ site }: { readonly site: Site }): ReactNode {
  const [lookup, setLookup] = useState<AddressLookup>();
  return (
    <Card
      title="Why is a visitor blocked?"
      description="Says which rule holds an address, on each of the site's domains."
    >
      <ActionForm
        action={lookUpVisitor}
        row={site}
        onDone={(result) => setLookup(result as AddressLookup)}
      />
      {lookup && (
        <div role="status" className="space-y-3">
          <p className="font-medium">{lookupText(lookup)}</p>
          <Details>
            {lookup.domains.map(({ domain, detail }) => (
              <Detail key={domain} label={domain}>
                {detail}
              </Detail>
            ))}
          </Details>
        </div>
      )}
    </Card>
  );
}

export function BlockLists(): ReactNode {
  const site = useSite();
  return (
    <SiteSecurityPage
      title="Block lists"
      purpose="Turn visitors away by address or country, from cached pages too. Certificates still renew."
    >
      <SiteList
        site={site}
        view={siteIpBlocksView}
        operation={protectionsApi.listIps}
        aside={<ActionButton action={blockIpOnSite} row={site} />}
      />
      <SiteList
        site={site}
        view={countryListsView}
        operation={protectionsApi.listCountries}
        aside={null}
      />
      <p className="text-xs text-muted">{COUNTRY_CREDIT}</p>
      <SiteList
        site={site}
        view={exemptPathsView}
        operation={protectionsApi.listPaths}
        aside={<ActionButton action={addExemptPath} row={site} />}
      />
      <LookupCard site={site} />
    </SiteSecurityPage>
  );
}
