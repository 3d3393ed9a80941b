import type { ReactNode } from 'react';
import { Navigate, useParams } from 'react-router';
import { asId } from '../../src/core/actions/find.ts';
import { blockedReason } from '../../src/core/actions/form.ts';
import { jobsApi, type JobWithLog } from '../../src/core/api/jobs.ts';
import { formatDateTime } from '../../src/core/rules/dates.ts';
import { splitRefusal } from '../../src/core/rules/refusals.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { jobsView } from '../../src/core/views/jobs.ts';
import { statusColumn } from '../../src/core/views/status.ts';
import { ActionButton } from '../actions/ActionButton.tsx';
import { useRead } from '../data/use-read.ts';
import { Card } from '../kit/Card.tsx';
import { LogText, Steps } from '../kit/JobSteps.tsx';
import { Loaded } from '../kit/Loaded.tsx';
import { Notice } from '../kit/Notice.tsx';
import { Page } from '../kit/Page.tsx';
import { Cell } from '../views/Cell.tsx';
import { ListPage } from '../views/List.tsx';

export function JobList(): ReactNode {
  return (
    <ListPage view={jobsView} operation={jobsApi.list} linkTo={(job) => webPaths.job(job.id)} />
  );
}

function JobDetails({ job }: { readonly job: JobWithLog }): ReactNode {
  const action = jobsView.actions?.find((candidate) => !blockedReason(candidate, job));
  return (
    <Page
      title={job.title}
      purpose={`Job ${job.id}, created ${formatDateTime(job.createdAt)} UTC.`}
      action={action && <ActionButton action={action} row={job} />}
    >
      <Notice tone={job.error ? 'bad' : 'busy'}>
        {splitRefusal(jobsView.notice?.(job) ?? '').advice}
      </Notice>
      <Card title="Steps" aside={<Cell column={statusColumn} row={job} />}>
        <Steps steps={job.steps} />
      </Card>
      {job.log.length > 0 && (
        <Card title="Log">
          <LogText
            lines={job.log.map((entry) => ({
              ...entry,
              line: `${formatDateTime(entry.at)}  ${entry.line}`,
            }))}
          />
        </Card>
      )}
    </Page>
  );
}

export function JobPage(): ReactNode {
  const jobId = asId(useParams().jobId ?? '');
  const query = useRead(jobsApi.show, { jobId: jobId ?? 0 }, { enabled: jobId !== undefined });
  if (!jobId) return <Navigate to={webPaths.landing} replace />;
  return <Loaded query={query}>{(job) => <JobDetails job={job} />}</Loaded>;
}
