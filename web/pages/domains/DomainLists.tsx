import { ExternalLink, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { labelOf } from '../../../src/core/actions/action.ts';
import { addDomain } from '../../../src/core/actions/domains.ts';
import { blockedReason } from '../../../src/core/actions/form.ts';
import { STATE_CHOICES } from '../../../src/core/rules/site-states.ts';
import { domainsApi, type Domain } from '../../../src/core/api/domains.ts';
import { webPaths, type DomainPlace } from '../../../src/core/rules/web-paths.ts';
import { cdnBadge, domainColumns, domainsView, needsSsl } from '../../../src/core/views/domains.ts';
import { siteStateTone } from '../../../src/core/views/status.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { Badge } from '../../kit/Badge.tsx';
import { ButtonLink } from '../../kit/Button.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { Cell } from '../../views/Cell.tsx';
import { ListPage } from '../../views/List.tsx';
import { RowMenu } from '../../views/Table.tsx';
import { DnsCard } from './DnsRecords.tsx';

export function placeOf({ boltId, environmentId, name, id }: Domain): DomainPlace {
  return [boltId, environmentId, name, id];
}

function DomainCard({ row: domain }: { readonly row: Domain }): ReactNode {
  const { name, url, boltId, environmentId, environmentTitle, environmentState: state } = domain;
  const cdn = cdnBadge(domain);
  return (
    <div className="flex flex-wrap items-center gap-3 rounded-lg border bg-surface p-4">
      <div className="min-w-0 grow basis-72 space-y-2">
        <a
          href={url}
          target="_blank"
          rel="noreferrer"
          className="link inline-block text-base font-semibold wrap-anywhere"
        >
          {name} <ExternalLink aria-hidden className="inline size-3.5" />
        </a>
        <div className="flex flex-wrap items-center gap-2">
          <Cell column={domainColumns.certificate} row={domain} />
          {domain.isPrimary && <Badge tone="good">Primary</Badge>}
          {cdn && <Badge tone={cdn.tone}>{cdn.word}</Badge>}
          <Badge tone={siteStateTone({ state, status: 'online', enabled: true })}>
            {labelOf(STATE_CHOICES, state)}
          </Badge>
          <Link
            to={webPaths.site(boltId, environmentId)}
            className="text-muted wrap-anywhere hover:underline"
          >
            {environmentTitle}
          </Link>
        </div>
      </div>
      <div className="flex gap-2">
        {needsSsl(domain) && (
          <ButtonLink to={webPaths.setUpCertificate(...placeOf(domain))}>Setup SSL</ButtonLink>
        )}
        <ButtonLink to={webPaths.domain(...placeOf(domain))}>Settings</ButtonLink>
        <RowMenu view={domainsView} row={domain} />
      </div>
    </div>
  );
}

export function AllDomains(): ReactNode {
  return <ListPage view={domainsView} operation={domainsApi.list} Card={DomainCard} />;
}

export function SiteDomains(): ReactNode {
  const site = useSite();
  const add = blockedReason(addDomain, site) ? (
    <ActionButton look="primary" action={addDomain} row={site} />
  ) : (
    <span className="flex gap-2">
      <ButtonLink look="quiet" to={webPaths.addDomainForm(site.boltId, site.id)}>
        Use the short form
      </ButtonLink>
      <ButtonLink look="primary" to={webPaths.addDomain(site.boltId, site.id)}>
        <Plus aria-hidden /> {addDomain.label}
      </ButtonLink>
    </span>
  );
  return (
    <ListPage
      view={{ ...domainsView, purpose: `The names that visitors reach ${site.title} by.` }}
      operation={domainsApi.listInSite}
      within={{ siteId: site.id }}
      Card={DomainCard}
      action={add}
    >
      <DnsCard target={site} />
    </ListPage>
  );
}
