import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { monthlyPrice } from '../../../src/core/actions/security.ts';
import { domainsApi } from '../../../src/core/api/domains.ts';
import { securityApi, type DomainAddons } from '../../../src/core/api/security.ts';
import { MAX_PAGE_SIZE } from '../../../src/core/rules/pagination.ts';
import type { SecurityAddon } from '../../../src/core/rules/security.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { useRead } from '../../data/use-read.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { useSite } from '../../layouts/scopes.tsx';

interface GateProps {
  readonly addon: SecurityAddon;
  /** For the firewall. The site's first domain if absent. */
  readonly domainId?: number;
  readonly children?: ReactNode;
}

export function useAddons(siteId: number, domainId?: number): UseQueryResult<DomainAddons> {
  const domains = useRead(
    domainsApi.list,
    { siteId, perPage: MAX_PAGE_SIZE },
    { enabled: domainId === undefined },
  );
  const rows = domains.data?.rows ?? [];
  const chosen = domainId ?? (rows.find(({ isPrimary }) => isPrimary) ?? rows[0])?.id;
  const addons = useRead(
    securityApi.addons,
    { domainId: chosen ?? 0 },
    { enabled: chosen !== undefined },
  );
  return domains.error ? (domains as UseQueryResult<never>) : addons;
}

/** Shows its children while the add-on is on, and otherwise offers it. */
export function AddonGate({ addon, domainId, children }: GateProps): ReactNode {
  return (
    <Loaded query={useAddons(useSite().id, domainId)}>
      {({ id, addons }) => {
        const offer = addons.find((candidate) => candidate.id === addon);
        if (!offer || offer.enabled) return children;
        const order = !offer.unavailable && (
          <ButtonLink look="primary" to={webPaths.securityCheckoutFor(id, addon)}>
            {offer.checkoutId ? 'Finish the order' : `Get it (${monthlyPrice(offer)})`}
          </ButtonLink>
        );
        return (
          <Card
            title={`${offer.name} is off`}
            description={offer.unavailable ?? offer.description}
            aside={order}
          />
        );
      }}
    </Loaded>
  );
}
