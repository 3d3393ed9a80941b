import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  goLive,
  openWpAdmin,
  putOnHold,
  unlockSite,
} from '../../../src/core/actions/going-live.ts';
import { makePrimary } from '../../../src/core/actions/primary-domain.ts';
import { domainsApi } from '../../../src/core/api/domains.ts';
import {
  goingLiveApi,
  type Checklist,
  type ChecklistStep,
} from '../../../src/core/api/going-live.ts';
import type { Site } from '../../../src/core/api/sites.ts';
import { passwordNotice, STEP_LABELS } from '../../../src/core/rules/going-live.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { dnsColumns } from '../../../src/core/views/domains.ts';
import { checklistView, stepState } from '../../../src/core/views/going-live.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { useRead } from '../../data/use-read.ts';
import { Button, ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { Cell, ColumnRow } from '../../views/Cell.tsx';

function MakePrimary({
  siteId,
  domainId,
}: {
  readonly siteId: number;
  readonly domainId: number;
}): ReactNode {
  const domain = useRead(domainsApi.show, { siteId, domainId }).data;
  return domain && <ActionButton action={makePrimary} row={domain} />;
}

interface StepProps {
  readonly site: Site;
  readonly step: ChecklistStep;
  readonly domain: Checklist['domain'];
}

function StepControls({ site, step, domain }: StepProps): ReactNode {
  if (step.name === 'preview')
    return (
      <>
        {site.cms !== null && <ActionButton action={openWpAdmin} row={site} />}
        <ButtonLink to={site.internalUrl} target="_blank" rel="noreferrer">
          Preview <ExternalLink aria-hidden />
        </ButtonLink>
      </>
    );
  if (!domain)
    return (
      step.name === 'domain' && (
        <ButtonLink to={webPaths.addDomain(site.boltId, site.id)}>Add a domain</ButtonLink>
      )
    );
  if (step.name === 'domain')
    return !step.isDone && <MakePrimary siteId={site.id} domainId={domain.id} />;
  return (
    step.name === 'certificate' &&
    !step.isDone && <ButtonLink to={webPaths.domains(site.boltId, site.id)}>Set up SSL</ButtonLink>
  );
}

function Step({ number, ...props }: StepProps & { readonly number: number }): ReactNode {
  const { site, step, domain } = props;
  return (
    <li className="flex flex-wrap items-start gap-3 p-5">
      <div className="min-w-48 flex-1 space-y-1">
        <h2 className="flex items-center gap-3 text-base font-semibold">
          {number}. {STEP_LABELS[step.name]}
          <Cell column={stepState} row={step} />
        </h2>
        <p className="text-muted wrap-anywhere">{step.detail}</p>
        {step.name === 'dns' && domain && !step.isDone && (
          <div className="pt-2">
            <ColumnRow columns={dnsColumns} row={site} />
          </div>
        )}
      </div>
      <ButtonRow>
        <StepControls {...props} />
      </ButtonRow>
    </li>
  );
}

function AllDone({ site }: { readonly site: Site }): ReactNode {
  const isPlain = !site.forceHTTPS && !site.forceDomain;
  return (
    <Card
      title="The site is live"
      description={`Visitors reach it at ${site.primaryUrl}.${isPlain ? ' Those who come by plain HTTP stay on it until you force HTTPS.' : ''}`}
      aside={
        <ButtonRow>
          {isPlain && (
            <ButtonLink to={webPaths.redirection(site.boltId, site.id)}>HTTPS settings</ButtonLink>
          )}
          <ButtonLink look="primary" to={site.primaryUrl} target="_blank" rel="noreferrer">
            Visit site <ExternalLink aria-hidden />
          </ButtonLink>
        </ButtonRow>
      }
    />
  );
}

export function GoingLive(): ReactNode {
  const site = useSite();
  const query = useRead(goingLiveApi.checklist, { siteId: site.id });
  const isLive =
    !site.onHold && !passwordNotice(site) && query.data?.steps.every(({ isDone }) => isDone);
  const recheck = (
    <Button busy={query.isFetching} onClick={() => void query.refetch()}>
      Check again
    </Button>
  );
  return (
    <Page title={checklistView.title} purpose={checklistView.purpose} action={recheck}>
      <Notice action={<ActionButton action={unlockSite} row={site} />}>
        {passwordNotice(site)}
      </Notice>
      {isLive && <AllDone site={site} />}
      <Loaded query={query}>
        {({ steps, domain }) => (
          <ol aria-label="Checklist" className="divide-y rounded-lg border bg-surface">
            {steps.map((step, index) => (
              <Step key={step.name} number={index + 1} {...{ site, step, domain }} />
            ))}
          </ol>
        )}
      </Loaded>
      <Card
        title={site.onHold ? 'On hold' : 'Not on hold'}
        description={
          site.onHold
            ? "Going live starts the site's cron and sends its mail from then on. What was held stays in its list."
            : 'While a site also runs at another host, a hold keeps its cron and mail from running twice.'
        }
        aside={
          site.onHold ? (
            <ActionButton look="primary" action={goLive} row={site} />
          ) : (
            <ActionButton action={putOnHold} row={site} />
          )
        }
      />
    </Page>
  );
}
