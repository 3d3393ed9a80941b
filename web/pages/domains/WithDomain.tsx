import type { ReactNode } from 'react';
import { Navigate, useNavigate, useParams } from 'react-router';
import { asId } from '../../../src/core/actions/find.ts';
import type { Certificate } from '../../../src/core/api/certificates.ts';
import { domainsApi, type Domain } from '../../../src/core/api/domains.ts';
import { hasStatus } from '../../../src/core/api/errors.ts';
import { DOMAIN_TEXTS } from '../../../src/core/flows/domain/texts.ts';
import { MAX_PAGE_SIZE } from '../../../src/core/rules/pagination.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { useRead } from '../../data/use-read.ts';
import { EmptyState } from '../../kit/EmptyState.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { useSite } from '../../layouts/scopes.tsx';

export interface DomainProps {
  readonly domain: Domain;
}

/** Loads the domain that the address names. One that is gone leads back to the list. */
export function WithDomain({
  Body,
}: {
  readonly Body: (props: DomainProps) => ReactNode;
}): ReactNode {
  const site = useSite();
  const query = useRead(domainsApi.show, {
    siteId: site.id,
    domainId: asId(useParams().domainId ?? '') ?? 0,
  });
  if (hasStatus(query.error, 404))
    return <Navigate to={webPaths.domains(site.boltId, site.id)} replace />;
  return <Loaded query={query}>{(domain) => <Body domain={domain} />}</Loaded>;
}

export function CertificatesOf({
  domain,
  draw,
}: DomainProps & { draw(certificate: Certificate): ReactNode }): ReactNode {
  const query = useRead(domainsApi.certificates, {
    siteId: domain.environmentId,
    domainId: domain.id,
    perPage: MAX_PAGE_SIZE,
  });
  const cards = query.data?.rows.map(draw).filter(Boolean);
  return (
    <Loaded query={query}>
      {() => (cards?.length ? cards : <EmptyState text={DOMAIN_TEXTS.noCertificate} />)}
    </Loaded>
  );
}

export function useLeaveTo(path: string): () => void {
  const navigate = useNavigate();
  return () => void navigate(path, { replace: true });
}
