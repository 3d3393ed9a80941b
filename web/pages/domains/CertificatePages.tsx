import type { ReactNode } from 'react';
import {
  importCertificate,
  linkCertificate,
  orderCertificate,
  TYPE_CHOICES,
} from '../../../src/core/actions/certificates.ts';
import {
  certificatesApi,
  type Certificate,
  type CertificateOffer,
} from '../../../src/core/api/certificates.ts';
import { DOMAIN_TEXTS } from '../../../src/core/flows/domain/texts.ts';
import { hasFailed } from '../../../src/core/rules/certificates.ts';
import { offerPrice } from '../../../src/core/rules/offers.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { usePerform } from '../../actions/use-perform.tsx';
import { useRead } from '../../data/use-read.ts';
import { Button, ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { FormPanel, Page } from '../../kit/Page.tsx';
import { Section } from '../../kit/Section.tsx';
import { CertificateSummary } from './Certificates.tsx';
import { placeOf } from './DomainLists.tsx';
import { CertificatesOf, useLeaveTo, WithDomain, type DomainProps } from './WithDomain.tsx';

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

export const SetUpCertificate = (): ReactNode => <WithDomain Body={SetUp} />;
export const OrderSsl = (): ReactNode => <WithDomain Body={Order} />;
