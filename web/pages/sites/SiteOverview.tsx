import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation, useNavigate } from 'react-router';
import { devModeNotice } from '../../../src/core/actions/cache.ts';
import { INSTALL_WORDPRESS } from '../../../src/core/api/jobs.ts';
import type { Site } from '../../../src/core/api/sites.ts';
import { statisticsApi } from '../../../src/core/api/statistics.ts';
import { objectOf } from '../../../src/core/client/envelope.ts';
import { backupNotice } from '../../../src/core/rules/backups.ts';
import { passwordNotice } from '../../../src/core/rules/going-live.ts';
import { proxyNotice, redirectNotice } from '../../../src/core/rules/redirects.ts';
import { MAIL_ROUTE_WORDS } from '../../../src/core/rules/site-mail.ts';
import { countOf } from '../../../src/core/rules/text.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { siteColumns } from '../../../src/core/views/site-columns.ts';
import { statusColumn } from '../../../src/core/views/status.ts';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { Button, ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Detail, Details } from '../../kit/Details.tsx';
import { ButtonRow, Modal } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { Place } from '../../kit/Place.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { ColumnDetail } from '../../views/Cell.tsx';
import { DnsCard } from '../domains/DnsRecords.tsx';
import { UsageCard } from '../statistics/UsageCard.tsx';
import { AcceleratedCard } from './AcceleratedCard.tsx';
import { DomainsCard } from './DomainsCard.tsx';
import { LoginCard } from './LoginCard.tsx';
import { OwnAddressNotice } from './OwnAddressNotice.tsx';
import { SiteTitle } from './SiteTitle.tsx';
import { WordpressCard } from './WordpressCard.tsx';

const { address, secureAddress, webRoot, domains, cache, phpVersion, phpMemory } = siteColumns;

function Configuration({ site }: { readonly site: Site }): ReactNode {
  return (
    <Card title="Configuration">
      <Details>
        <Detail label={domains.label}>
          <Link to={webPaths.domains(site.boltId, site.id)} className="link">
            {countOf(site.domains.length, 'domain')}
          </Link>
        </Detail>
        <Detail label={cache.label}>
          <Link to={webPaths.siteCache(site.boltId, site.id)} className="link">
            {cache.text(site)}
          </Link>
        </Detail>
        {[phpVersion, phpMemory].map((column) => (
          <Detail key={column.label} label={column.label}>
            <Link to={webPaths.php(site.boltId, site.id)} className="link">
              {column.text(site)}
            </Link>
          </Detail>
        ))}
        <Detail label="Mail">
          <Link to={webPaths.siteMail(site.boltId, site.id)} className="link">
            {MAIL_ROUTE_WORDS[site.mailRoute]}
          </Link>
        </Detail>
        <Detail label={siteColumns.git.label}>
          <Link to={webPaths.git(site.boltId, site.id)} className="link">
            {siteColumns.git.text(site)}
          </Link>
        </Detail>
      </Details>
    </Card>
  );
}

/** For those who come by a link in the site itself, and may not know the panel. */
function Welcome({ site }: { readonly site: Site }): ReactNode {
  const navigate = useNavigate();
  if (!objectOf(useLocation().state).redirected) return null;
  const close = (): void => void navigate('.', { replace: true });
  return (
    <Modal
      title={`This is the dashboard of ${site.title}`}
      description={`The site is hosted in the Bolt ${site.boltName}.`}
      onClose={close}
    >
      <ButtonRow>
        <ButtonLink to={webPaths.siteCache(site.boltId, site.id)}>Caching</ButtonLink>
        <ButtonLink to={webPaths.domains(site.boltId, site.id)}>Domains</ButtonLink>
        <Button look="primary" onClick={close}>
          See the overview
        </Button>
      </ButtonRow>
    </Modal>
  );
}

export function SiteOverview(): ReactNode {
  const site = useSite();
  const { client } = useSession();
  const usage = useRead(statisticsApi.siteUsage, { siteId: site.id });
  const hasWordpress = site.cms !== null || site.activeJobKind === INSTALL_WORDPRESS;
  const visit = site.status !== 'waiting' && (
    <ButtonLink look="primary" to={site.primaryUrl} target="_blank" rel="noreferrer">
      Visit site <ExternalLink aria-hidden />
    </ButtonLink>
  );
  return (
    <Page
      title={site.title}
      heading={<SiteTitle site={site} />}
      purpose={
        <>
          A site of {site.boltName} · <Place {...site} />
        </>
      }
      action={visit}
    >
      <Notice tone={site.status === 'error' ? 'bad' : 'busy'}>{site.notice}</Notice>
      <Notice
        tone="bad"
        action={
          <Link className="link" to={webPaths.backups(site.boltId, site.id)}>
            Backups
          </Link>
        }
      >
        {backupNotice(site)}
      </Notice>
      <Notice
        action={<ButtonLink to={webPaths.siteCache(site.boltId, site.id)}>Caching</ButtonLink>}
      >
        {devModeNotice(site)}
      </Notice>
      <Notice
        action={
          <ButtonLink to={webPaths.redirection(site.boltId, site.id)}>
            Redirection settings
          </ButtonLink>
        }
      >
        {redirectNotice(site)}
      </Notice>
      <Notice
        action={
          client.asStaff && (
            <ButtonLink to={webPaths.adminSettings(site.boltId, site.id)}>
              Admin settings
            </ButtonLink>
          )
        }
      >
        {proxyNotice(site)}
      </Notice>
      <Notice
        action={
          <ButtonLink to={webPaths.siteSettings(site.boltId, site.id)}>Site settings</ButtonLink>
        }
      >
        {passwordNotice(site)}
      </Notice>
      {site.domains.length > 1 && !site.onHold && <OwnAddressNotice site={site} />}
      {hasWordpress && <WordpressCard site={site} />}
      <div className="grid gap-6 xl:grid-cols-[3fr_2fr]">
        <Card title="Site">
          <Details>
            {[statusColumn, address, secureAddress, webRoot].map((column) => (
              <ColumnDetail<Site> key={column.label} column={column} row={site} />
            ))}
          </Details>
        </Card>
        <DomainsCard site={site} />
        <UsageCard query={usage} statistics={webPaths.siteStatistics(site.boltId, site.id)} />
        <Configuration site={site} />
        <LoginCard site={site} />
        <DnsCard target={site} />
      </div>
      <Welcome site={site} />
      {!hasWordpress && <WordpressCard site={site} />}
      <AcceleratedCard site={site} />
    </Page>
  );
}
