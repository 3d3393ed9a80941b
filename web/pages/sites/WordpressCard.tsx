import type { ReactNode } from 'react';
import { openWpAdmin } from '../../../src/core/actions/going-live.ts';
import { installWordpress, showWordpressPassword } from '../../../src/core/actions/wordpress.ts';
import { INSTALL_WORDPRESS, jobsApi } from '../../../src/core/api/jobs.ts';
import type { Site } from '../../../src/core/api/sites.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { useRead } from '../../data/use-read.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { JobSteps } from '../../kit/JobSteps.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';

function Installing({ jobId }: { readonly jobId: number }): ReactNode {
  return (
    <Card
      title="WordPress"
      description="It is being installed."
      aside={<ButtonLink to={webPaths.job(jobId)}>See the job</ButtonLink>}
    >
      <Loaded query={useRead(jobsApi.show, { jobId })}>{(job) => <JobSteps job={job} />}</Loaded>
    </Card>
  );
}

export function WordpressCard({ site }: { readonly site: Site }): ReactNode {
  if (site.activeJobId !== null && site.activeJobKind === INSTALL_WORDPRESS)
    return <Installing jobId={site.activeJobId} />;
  if (site.cms === null) {
    const install = <ActionButton action={installWordpress} row={site} />;
    return (
      <Card
        title="WordPress"
        description="It can be installed while the web root is empty."
        aside={install}
      />
    );
  }
  const buttons = (
    <ButtonRow>
      {site.hasUnseenPassword && <ActionButton action={showWordpressPassword} row={site} />}
      <ActionButton action={openWpAdmin} row={site} />
    </ButtonRow>
  );
  return (
    <Card
      title="WordPress"
      description="Write posts, and manage themes and plugins."
      aside={buttons}
    />
  );
}
