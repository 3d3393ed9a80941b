import type { ReactNode } from 'react';
import { blockedReason } from '../../../src/core/actions/form.ts';
import { importSite } from '../../../src/core/actions/moving.ts';
import { movingApi, type SiteImport } from '../../../src/core/api/moving.ts';
import { formatDateTime } from '../../../src/core/rules/dates.ts';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { downloadPath } from '../../data/download.ts';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Page } from '../../kit/Page.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { MovingSteps } from './MovingSteps.tsx';

function LastImport({ report }: { readonly report: SiteImport }): ReactNode {
  const { file, importedAt, address, oldAddress, notes } = report;
  const rewritten = oldAddress ? ` Its address was rewritten from ${oldAddress}.` : '';
  return (
    <Card
      title="Last import"
      description={
        <span className="wrap-anywhere">{`${file}, ${formatDateTime(importedAt)}.${rewritten}`}</span>
      }
      aside={
        <ButtonLink to={address} target="_blank" rel="noreferrer">
          Preview the site
        </ButtonLink>
      }
    >
      {notes.length === 0 ? (
        <p>Everything was carried over.</p>
      ) : (
        <ul aria-label="What to check" className="list-disc space-y-2 pl-5 wrap-anywhere">
          {notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      )}
    </Card>
  );
}

export function Moving(): ReactNode {
  const site = useSite();
  const { client } = useSession();
  const report = useRead(movingApi.lastImport, { siteId: site.id }).data?.lastImport;
  const download = !blockedReason(importSite, site) && (
    <ButtonLink
      to={downloadPath(client, movingApi.export, { siteId: site.id })}
      reloadDocument
      download
    >
      Export site
    </ButtonLink>
  );
  return (
    <Page
      title="Move in or out"
      purpose={`Bring a site from another host into ${site.title}, or take a copy with you.`}
    >
      {report && <LastImport report={report} />}
      <Card
        title="Move an existing site"
        description="WordPress gets its new database and address by itself. If anything fails, this site stays as it is."
      >
        <MovingSteps />
        <ActionForm action={importSite} row={site} />
      </Card>
      <Card
        title="Export"
        description="One archive with the site's files and a dump of each of its databases. It holds their passwords, so keep it safe."
        aside={download}
      />
    </Page>
  );
}
