import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { unlinkCertificate } from '../../../src/core/actions/certificates.ts';
import {
  addDomain,
  deleteDomain,
  domainRouting,
  INTERNAL_DOMAIN,
} from '../../../src/core/actions/domains.ts';
import { makePrimary } from '../../../src/core/actions/primary-domain.ts';
import type { Domain } from '../../../src/core/api/domains.ts';
import { dnsWord } from '../../../src/core/client/dns.ts';
import { DOMAIN_TEXTS } from '../../../src/core/flows/domain/texts.ts';
import { orderButtonText } from '../../../src/core/rules/cdn.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { ordersView } from '../../../src/core/views/cdn.ts';
import { cdnBadge } from '../../../src/core/views/domains.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { useSession } from '../../data/session.ts';
import { Badge } from '../../kit/Badge.tsx';
import { Button, ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { FormPanel, Page } from '../../kit/Page.tsx';
import { Section } from '../../kit/Section.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { CertificateCard } from './Certificates.tsx';
import { DnsRecords } from './DnsRecords.tsx';
import { placeOf } from './DomainLists.tsx';
import { CertificatesOf, useLeaveTo, WithDomain, type DomainProps } from './WithDomain.tsx';

function RoutingCard({ domain }: DomainProps): ReactNode {
  const { client } = useSession();
  const query = useQuery({
    queryKey: ['routing', domain.name],
    queryFn: () => domainRouting(client, domain),
  });
  const test = (
    <Button busy={query.isFetching} onClick={() => query.refetch()}>
      {DOMAIN_TEXTS.test}
    </Button>
  );
  return (
    <Card title="DNS" aside={test}>
      <Loaded query={query}>
        {({ isActive, message, records }) => (
          <>
            <p className="wrap-anywhere">
              <Badge tone={isActive ? 'good' : 'bad'}>{dnsWord({ isActive })}</Badge> {message}
            </p>
            {!isActive && <DnsRecords records={records} />}
          </>
        )}
      </Loaded>
    </Card>
  );
}

function PrimaryCard({ domain }: DomainProps): ReactNode {
  return (
    <Card
      title="Primary domain"
      description={
        domain.isPrimary
          ? "This is the site's primary domain. After adding a certificate, make it primary again to move WordPress's links to HTTPS."
          : "WordPress's address and the links in its content are rewritten to the primary domain."
      }
      aside={<ActionButton action={makePrimary} row={domain} />}
    />
  );
}

function Settings({ domain }: DomainProps): ReactNode {
  const leave = useLeaveTo(webPaths.domains(domain.boltId, domain.environmentId));
  const purpose = `A domain of ${domain.environmentTitle}.`;
  if (domain.readonly)
    return (
      <Page title={domain.name} purpose={purpose}>
        <Notice>{INTERNAL_DOMAIN}</Notice>
        {!domain.isPrimary && <PrimaryCard domain={domain} />}
      </Page>
    );
  const buttons = (
    <span className="flex flex-wrap justify-end gap-2">
      {domain.certificates.length > 0 && <ActionButton action={unlinkCertificate} row={domain} />}
      <ButtonLink
        look={domain.certificates.length > 0 ? 'plain' : 'primary'}
        to={webPaths.setUpCertificate(...placeOf(domain))}
      >
        Setup SSL
      </ButtonLink>
    </span>
  );
  return (
    <Page title={domain.name} purpose={purpose}>
      {!domain.cdn.enabled && <RoutingCard domain={domain} />}
      <Card
        title="CDN"
        description={cdnBadge(domain)?.word ?? ordersView.purpose}
        aside={
          <ButtonLink to={webPaths.cdnWizardFor(domain.id, webPaths.domain(...placeOf(domain)))}>
            {orderButtonText(domain)}
          </ButtonLink>
        }
      />
      <Section title="Certificates" aside={buttons}>
        <CertificatesOf
          domain={domain}
          draw={(row) => <CertificateCard key={row.id} row={row} />}
        />
      </Section>
      <PrimaryCard domain={domain} />
      <Card
        title="Delete this domain"
        description="The site stops answering at this name."
        aside={<ActionButton look="danger" action={deleteDomain} row={domain} onDone={leave} />}
      />
    </Page>
  );
}

export const DomainSettings = (): ReactNode => <WithDomain Body={Settings} />;

export function AddDomainForm(): ReactNode {
  const site = useSite();
  const navigate = useNavigate();
  const leave = (domain?: unknown): void =>
    void navigate(
      domain
        ? webPaths.domain(...placeOf(domain as Domain))
        : webPaths.domains(site.boltId, site.id),
      { replace: true },
    );
  return (
    <Page
      title={addDomain.label}
      purpose={`Add a domain to ${site.title}. DNS and SSL can follow later.`}
    >
      <FormPanel>
        <ActionForm action={addDomain} row={site} onDone={leave} onCancel={() => leave()} />
      </FormPanel>
    </Page>
  );
}
