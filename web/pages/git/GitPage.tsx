import { useState, type ReactNode } from 'react';
import type { Action } from '../../../src/core/actions/action.ts';
import {
  deployNow,
  deployRef,
  deployUpload,
  rollBack,
} from '../../../src/core/actions/deployments.ts';
import { blockedReason } from '../../../src/core/actions/form.ts';
import {
  connectGit,
  disconnectGit,
  editGit,
  forgetHostKey,
  refreshDeploymentUrl,
  replaceDeployKey,
  testGit,
} from '../../../src/core/actions/git.ts';
import { deploymentsApi } from '../../../src/core/api/deployments.ts';
import type { Site } from '../../../src/core/api/sites.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { deploymentsView, gitColumns, gitView } from '../../../src/core/views/git.ts';
import type { Column } from '../../../src/core/views/view.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { usePerform } from '../../actions/use-perform.tsx';
import { refreshTopics } from '../../data/query-client.ts';
import { Button, ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Details } from '../../kit/Details.tsx';
import { EmptyState } from '../../kit/EmptyState.tsx';
import { JobSteps } from '../../kit/JobSteps.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { ColumnDetail } from '../../views/Cell.tsx';
import { SiteList } from '../../views/SiteList.tsx';

const {
  repository,
  branch,
  path,
  method,
  build,
  date,
  commit,
  message,
  autopull,
  url,
  secret,
  key,
  keysPage,
  hostKeys,
} = gitColumns;

interface PartProps {
  readonly site: Site;
  readonly columns: readonly Column<Site>[];
  readonly actions: readonly Action<Site>[];
}

/** Some of the repository's values, and what can be done about them. */
function Part({ site, columns, actions }: PartProps): ReactNode {
  return (
    <>
      <Details>
        {columns.map((column) => (
          <ColumnDetail key={column.label} column={column} row={site} />
        ))}
      </Details>
      <ButtonRow>
        {actions
          .filter((action) => action.offered?.(site) ?? true)
          .map((action) => (
            <ActionButton key={action.id} action={action} row={site} />
          ))}
      </ButtonRow>
    </>
  );
}

function Connected({ site }: { readonly site: Site }): ReactNode {
  const { busy, job, perform } = usePerform();
  const [isDeployed, setDeployed] = useState(false);
  const deploy = (): void =>
    void perform({
      action: deployNow,
      row: site,
      onDone: (result) => setDeployed(result !== undefined),
    });
  const buttons = (
    <ButtonRow>
      <Button
        onClick={() => refreshTopics(deployNow.operation.topics).then(() => setDeployed(false))}
      >
        Refresh
      </Button>
      <Button
        look="primary"
        busy={busy}
        disabled={blockedReason(deployNow, site) !== undefined}
        onClick={deploy}
      >
        {busy ? 'Deploying' : isDeployed ? 'Deployed' : deployNow.label}
      </Button>
    </ButtonRow>
  );
  return (
    <>
      <Card title="Repository" aside={buttons}>
        <JobSteps job={job} />
        <Part
          site={site}
          columns={[repository, branch, path, method, build, date, commit, message]}
          actions={[editGit, deployRef, disconnectGit]}
        />
      </Card>
      <div className="grid gap-4 xl:grid-cols-2">
        <Card title="Webhook" description="Add this URL at your git host, and a push deploys.">
          <Part site={site} columns={[autopull, url, secret]} actions={[refreshDeploymentUrl]} />
        </Card>
        <Card
          title="Connection"
          description={
            site.git?.publickey
              ? 'How the site reads the repository.'
              : 'The repository is public, so the site needs no key.'
          }
        >
          <Part
            site={site}
            columns={site.git?.publickey ? [key, keysPage, hostKeys] : []}
            actions={[testGit, replaceDeployKey, forgetHostKey]}
          />
        </Card>
      </div>
    </>
  );
}

export function GitPage(): ReactNode {
  const site = useSite();
  const wizard = blockedReason(connectGit, site) === undefined && (
    <ButtonLink look="primary" to={webPaths.connectGit(site.boltId, site.id)}>
      {site.git ? 'Continue setup' : connectGit.label}
    </ButtonLink>
  );
  const more = (
    <ButtonRow>
      <ActionButton action={deployUpload} row={site} />
      <ActionButton action={rollBack} row={site} />
    </ButtonRow>
  );
  return (
    <Page title={gitView.title} purpose={gitView.purpose}>
      {site.git ? (
        <>
          <Notice action={!site.git.isVerified && site.git.publickey && wizard}>
            {gitView.notice?.(site)}
          </Notice>
          <Connected site={site} />
        </>
      ) : (
        <EmptyState text={gitView.empty} action={wizard} />
      )}
      <SiteList
        site={site}
        view={deploymentsView}
        operation={deploymentsApi.list}
        aside={more}
        linkTo={({ jobId }) => (jobId === null ? undefined : webPaths.job(jobId))}
      />
    </Page>
  );
}
