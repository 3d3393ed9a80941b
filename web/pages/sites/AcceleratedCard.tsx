import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { orderAcd, OWN_DOMAIN_NEEDED } from '../../../src/core/actions/cdn.ts';
import { cdnApi } from '../../../src/core/api/cdn.ts';
import { domainsApi, type Domain } from '../../../src/core/api/domains.ts';
import type { Site } from '../../../src/core/api/sites.ts';
import { CDN_PRODUCTS, orderButtonText } from '../../../src/core/rules/cdn.ts';
import { offerPrice } from '../../../src/core/rules/offers.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { cdnBadge } from '../../../src/core/views/domains.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { useRead } from '../../data/use-read.ts';
import { Badge } from '../../kit/Badge.tsx';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';

const SHOWN = 5;

function DomainLine({ domain }: { readonly domain: Domain }): ReactNode {
  const badge = cdnBadge(domain);
  return (
    <li className="flex flex-wrap items-center gap-2 py-2.5">
      <span className="mr-auto wrap-anywhere">{domain.name}</span>
      {badge ? (
        <Badge tone={badge.tone}>{badge.word}</Badge>
      ) : (
        <ActionButton action={orderAcd} row={domain} />
      )}
      <ButtonLink
        to={webPaths.cdnWizardFor(domain.id, webPaths.site(domain.boltId, domain.environmentId))}
      >
        {orderButtonText(domain)}
      </ButtonLink>
    </li>
  );
}

export function AcceleratedCard({ site }: { readonly site: Site }): ReactNode {
  const offer = useRead(cdnApi.offers, {}).data?.find(({ key }) => key === 'acd');
  const domains = useRead(domainsApi.list, { siteId: site.id, readonly: false, perPage: SHOWN });
  return (
    <Card
      title={CDN_PRODUCTS.acd.name}
      description={offer && `${offerPrice(offer)}. ${offer.description}`}
    >
      <Loaded query={domains}>
        {({ rows, meta }) => (
          <>
            <ul className="divide-y empty:hidden">
              {rows.map((domain) => (
                <DomainLine key={domain.id} domain={domain} />
              ))}
            </ul>
            {(meta.total === 0 || meta.total > SHOWN) && (
              <Link to={webPaths.domains(site.boltId, site.id)} className="link">
                {meta.total === 0 ? OWN_DOMAIN_NEEDED : `+${meta.total - SHOWN} more`}
              </Link>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}
