import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Navigate, useNavigate, useParams } from 'react-router';
import {
  importCertificate,
  linkCertificate,
  orderCertificate,
  TYPE_CHOICES,
  unlinkCertificate,
} from '../../../src/core/actions/certificates.ts';
import {
  addDomain,
  deleteDomain,
  domainRouting,
  INTERNAL_DOMAIN,
} from '../../../src/core/actions/domains.ts';
import { asId } from '../../../src/core/actions/find.ts';
import { makePrimary } from '../../../src/core/actions/primary-domain.ts';
import {
  certificatesApi,
  type Certificate,
  type CertificateOffer,
} from '../../../src/core/api/certificates.ts';
import { domainsApi, type Domain } from '../../../src/core/api/domains.ts';
import { hasStatus } from '../../../src/core/api/errors.ts';
import { dnsWord } from '../../../src/core/client/dns.ts';
import { DOMAIN_TEXTS, offerPrice } from '../../../src/core/flows/domain/texts.ts';
import { orderButtonText } from '../../../src/core/rules/cdn.ts';
import { hasFailed } from '../../../src/core/rules/certificates.ts';
import { MAX_PAGE_SIZE } from '../../../src/core/rules/pagination.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { ordersView } from '../../../src/core/views/cdn.ts';
import { cdnBadge } from '../../../src/core/views/domains.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { usePerform } from '../../actions/use-perform.tsx';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { Badge } from '../../kit/Badge.tsx';
import { Button, ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { EmptyState } from '../../kit/EmptyState.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { FormPanel, Page } from '../../kit/Page.tsx';
import { Section } from '../../kit/Section.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { CertificateCard, CertificateSummary } from './Certificates.tsx';
import { DnsRecords } from './DnsRecords.tsx';
import { placeOf } from './DomainLists.tsx';

interface DomainProps {
  readonly domain: Domain;
}

/** Loads the domain that the address names. One that is gone leads back to the list. */
function WithDomain({ Body }: { readonly Body: (props: DomainProps) => ReactNode }): ReactNode {
  const site = useSite();
  const query = useRead(domainsApi.show, {
    siteId: site.id,
    domainId: asId(useParams().domainId ?? '') ?? 0,
  });
  if (hasStatus(query.error, 404))
    return <Navigate to={webPaths.domains(site.boltId, site.id)} replace />;
  return <Loaded query={query}>{(domain) => <Body domain={domain} />}</Loaded>;
}

function CertificatesOf({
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

function useLeaveTo(path: string): () => void {
  const navigate = useNavigate();
  return () => void navigate(path, { replace: true });
}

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
      <ButtonLink look="primary" to={webPaths.setUpCertificate(...placeOf(domain))}>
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

function SetUp({ domain }: DomainProps): ReactNode {
  const onDone = useLeaveTo(webPaths.domain(...placeOf(domain)));
  const { busy, perform } = usePerform();
  const choose = ({ id }: Certificate): ReactNode => (
    <Button
      busy={busy}
      disabled={domain.certificates[0]?.id === id}
      onClick={() =>
        perform({
          action: { ...linkCertificate, fields: [], fixed: { certificateId: id } },
          row: domain,
          onDone,
        })
      }
    >
      {DOMAIN_TEXTS.choose}
    </Button>
  );
  const order = (
    <ButtonLink look="primary" to={webPaths.orderSsl(...placeOf(domain))}>
      {DOMAIN_TEXTS.newCertificate}
    </ButtonLink>
  );
  return (
    <Page
      title="Set up a certificate"
      purpose={`Order, choose or import a certificate for ${domain.name}.`}
      action={order}
    >
      <Section title="Your certificates">
        <CertificatesOf
          domain={domain}
          draw={(row) =>
            !hasFailed(row) && (
              <CertificateSummary key={row.id} certificate={row} aside={choose(row)} />
            )
          }
        />
      </Section>
      <Card
        title="Import"
        description="A certificate from elsewhere, in PEM form. It will not renew by itself."
      >
        <ActionForm action={importCertificate} row={domain} onDone={onDone} />
      </Card>
    </Page>
  );
}

/** The order's form with only the types that the provider offers, each with its prices. */
function withOffers(offers: readonly CertificateOffer[]): typeof orderCertificate {
  const choices = TYPE_CHOICES.flatMap((choice) => {
    const ofType = offers.filter(({ type, unavailable }) => type === choice.value && !unavailable);
    const prices = ofType
      .filter(({ price }) => price > 0)
      .map((offer) => `${offerPrice(offer)}${offer.isWildcard ? ' as a wildcard' : ''}`);
    return ofType.length === 0 ? [] : { ...choice, hint: prices.join(', or ') || choice.hint };
  });
  const fields = orderCertificate.fields.map((field) =>
    field.name === 'type' ? { ...field, choices } : field,
  );
  return { ...orderCertificate, fields };
}

function Order({ domain }: DomainProps): ReactNode {
  const offers = useRead(certificatesApi.offers, {});
  const leave = useLeaveTo(webPaths.domain(...placeOf(domain)));
  return (
    <Page
      title="Order an SSL certificate"
      purpose={`For ${domain.name}. It is put to use once it is issued, and renews by itself.`}
    >
      <FormPanel>
        <Loaded query={offers}>
          {(loaded) => (
            <ActionForm action={withOffers(loaded)} row={domain} onDone={leave} onCancel={leave} />
          )}
        </Loaded>
      </FormPanel>
    </Page>
  );
}

export const DomainSettings = (): ReactNode => <WithDomain Body={Settings} />;
export const SetUpCertificate = (): ReactNode => <WithDomain Body={SetUp} />;
export const OrderSsl = (): ReactNode => <WithDomain Body={Order} />;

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
