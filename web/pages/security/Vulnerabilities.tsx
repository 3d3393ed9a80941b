import type { ReactNode } from 'react';
import { Navigate, useParams } from 'react-router';
import { asId } from '../../../src/core/actions/find.ts';
import {
  checkVulnerabilities,
  disableAutoUpdate,
  enableAutoUpdate,
  fixVulnerability,
  refreshFeed,
  updateVulnerable,
} from '../../../src/core/actions/vulnerabilities.ts';
import { hasStatus } from '../../../src/core/api/errors.ts';
import type { Site } from '../../../src/core/api/sites.ts';
import {
  vulnerabilitiesApi,
  type ProtectionStatus,
  type Vulnerability,
} from '../../../src/core/api/vulnerabilities.ts';
import { formatDateTime } from '../../../src/core/rules/dates.ts';
import {
  componentText,
  feedText,
  hasFeed,
  protectionText,
  whyUnfixable,
} from '../../../src/core/rules/vulnerabilities.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import {
  componentsView,
  componentUpdatesView,
  feedView,
  feedWarning,
  protectionState,
  protectionView,
  siteVulnerabilitiesView,
  vulnerabilitiesView,
  vulnerabilityHistoryView,
} from '../../../src/core/views/vulnerabilities.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { useRead } from '../../data/use-read.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { Section } from '../../kit/Section.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { Cell } from '../../views/Cell.tsx';
import { ListPage } from '../../views/List.tsx';
import { ListSection } from '../../views/ListSection.tsx';
import { SiteList } from '../../views/SiteList.tsx';
import { ViewDetails } from '../../views/ViewDetails.tsx';
import { AddonGate } from './AddonGate.tsx';
import { FeedCredits, FeedLink } from './FeedCredits.tsx';
import { SiteSecurityPage } from './SiteSecurityPage.tsx';

function linkTo({ boltId, environmentId, id }: Vulnerability): string {
  return webPaths.vulnerability(boltId, environmentId, id);
}

function StatusCards({ status }: { readonly status: ProtectionStatus }): ReactNode {
  const { dataUpdatedAt: now } = useRead(vulnerabilitiesApi.status, { siteId: status.id });
  const checked = status.checkedAt
    ? ` The site was read on ${formatDateTime(status.checkedAt)} UTC.`
    : '';
  return (
    <>
      <Card
        title="Status"
        description={protectionText(status, now) + checked}
        aside={<Cell column={protectionState} row={status} />}
      >
        <ButtonRow>
          <ActionButton action={checkVulnerabilities} row={status} />
          {Boolean(status.open) && (
            <ActionButton look="primary" action={updateVulnerable} row={status} />
          )}
        </ButtonRow>
      </Card>
      <Card
        title={`Auto-update is ${status.autoUpdate ? 'on' : 'off'}`}
        description="With it on, a vulnerable component is updated as soon as there is a fix. The site is backed up first, and gets its old files back if it no longer answers."
        aside={
          <ActionButton
            action={status.autoUpdate ? disableAutoUpdate : enableAutoUpdate}
            row={status}
          />
        }
      />
    </>
  );
}

function Findings({ site }: { readonly site: Site }): ReactNode {
  const query = useRead(vulnerabilitiesApi.status, { siteId: site.id }, { live: true });
  const list = { site, aside: null, live: true };
  return (
    <Loaded query={query}>
      {(status) => (
        <>
          <StatusCards status={status} />
          {Boolean(status.open) && (
            <SiteList
              {...list}
              view={{ ...siteVulnerabilitiesView, title: 'Open vulnerabilities' }}
              operation={vulnerabilitiesApi.list}
              linkTo={linkTo}
            />
          )}
          <SiteList {...list} view={componentsView} operation={vulnerabilitiesApi.components} />
          <SiteList {...list} view={componentUpdatesView} operation={vulnerabilitiesApi.updates} />
          <SiteList
            {...list}
            view={vulnerabilityHistoryView}
            operation={vulnerabilitiesApi.history}
            linkTo={linkTo}
          />
          <FeedCredits credits={status.feed.credits} />
        </>
      )}
    </Loaded>
  );
}

export function SiteVulnerabilities(): ReactNode {
  const site = useSite();
  return (
    <SiteSecurityPage title={vulnerabilitiesView.title} purpose={vulnerabilitiesView.purpose}>
      <AddonGate addon="vulnerabilities">
        <Findings site={site} />
      </AddonGate>
    </SiteSecurityPage>
  );
}

export function VulnerabilityPage(): ReactNode {
  const site = useSite();
  const vulnerabilityId = asId(useParams().vulnerabilityId ?? '');
  const query = useRead(
    vulnerabilitiesApi.show,
    { siteId: site.id, vulnerabilityId: vulnerabilityId ?? 0 },
    { enabled: vulnerabilityId !== undefined },
  );
  if (vulnerabilityId === undefined || hasStatus(query.error, 404))
    return <Navigate to={webPaths.siteVulnerabilities(site.boltId, site.id)} replace />;
  return (
    <Loaded query={query}>
      {(found) => (
        <SiteSecurityPage
          title={found.title}
          purpose={`A vulnerability of ${componentText(found)}.`}
          action={
            !whyUnfixable(found) && (
              <ActionButton look="primary" action={fixVulnerability} row={found} />
            )
          }
        >
          <Notice>{vulnerabilitiesView.notice?.(found)}</Notice>
          <Card title="Details" aside={<FeedLink to={found.link}>Read the full record</FeedLink>}>
            <ViewDetails view={vulnerabilitiesView} row={found} />
          </Card>
          <FeedCredits credits={found.credits} />
        </SiteSecurityPage>
      )}
    </Loaded>
  );
}

export function AllVulnerabilities(): ReactNode {
  const { data: feed, dataUpdatedAt: now } = useRead(vulnerabilitiesApi.feedSummary, {});
  const toSite = ({ boltId, id }: ProtectionStatus): string =>
    webPaths.siteVulnerabilities(boltId, id);
  return (
    <Page
      title={vulnerabilitiesView.title}
      purpose={vulnerabilitiesView.purpose}
      action={<ButtonLink to={webPaths.securityCheckout}>Protect a site</ButtonLink>}
    >
      {feed &&
        (feedWarning(feed) ? (
          <Notice>{feedWarning(feed)}</Notice>
        ) : (
          <p className="text-muted">{feedText(feed, now)}</p>
        ))}
      <ListSection view={protectionView} operation={vulnerabilitiesApi.sites} linkTo={toSite} />
      {feed && hasFeed(feed) && (
        <Section title="Open vulnerabilities">
          <ListPage
            embedded
            view={vulnerabilitiesView}
            operation={vulnerabilitiesApi.list}
            linkTo={linkTo}
          />
        </Section>
      )}
      <FeedCredits credits={feed?.credits ?? []} />
    </Page>
  );
}

export function FeedPage(): ReactNode {
  const query = useRead(vulnerabilitiesApi.feed, {}, { live: true });
  return (
    <Page
      title={feedView.title}
      purpose={feedView.purpose}
      action={query.data && <ActionButton look="primary" action={refreshFeed} row={query.data} />}
    >
      <Loaded query={query}>
        {(feed) => (
          <>
            <Notice tone={feed.isFailing ? 'bad' : 'busy'}>{feedView.notice?.(feed)}</Notice>
            <Card title="State">
              <ViewDetails view={feedView} row={feed} />
            </Card>
            <FeedCredits credits={feed.credits} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
