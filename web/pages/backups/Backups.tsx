import type { ReactNode } from 'react';
import { Navigate, useParams } from 'react-router';
import { createBackup, restoreBackup } from '../../../src/core/actions/backups.ts';
import { asId } from '../../../src/core/actions/find.ts';
import { blockedReason } from '../../../src/core/actions/form.ts';
import { backupsApi, type Backup } from '../../../src/core/api/backups.ts';
import { hasStatus } from '../../../src/core/api/errors.ts';
import { backupNotice } from '../../../src/core/rules/backups.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { backupsView, siteBackupsView } from '../../../src/core/views/backups.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { downloadPath } from '../../data/download.ts';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Details } from '../../kit/Details.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { useBolt, useSite } from '../../layouts/scopes.tsx';
import { ColumnDetail } from '../../views/Cell.tsx';
import { ListPage } from '../../views/List.tsx';

function linkTo({ boltId, id }: Backup): string {
  return webPaths.backup(boltId, id);
}

export function BoltBackups(): ReactNode {
  const bolt = useBolt();
  return (
    <ListPage
      view={backupsView}
      operation={backupsApi.list}
      within={{ boltId: bolt.id }}
      linkTo={linkTo}
    />
  );
}

export function SiteBackups(): ReactNode {
  const site = useSite();
  return (
    <ListPage
      view={siteBackupsView}
      operation={backupsApi.list}
      within={{ siteId: site.id }}
      linkTo={linkTo}
      live={site.activeJobId !== null}
      action={<ActionButton look="primary" action={createBackup} row={site} />}
    >
      <Notice tone="bad">{backupNotice(site)}</Notice>
    </ListPage>
  );
}

function Buttons({ backup }: { readonly backup: Backup }): ReactNode {
  const { client } = useSession();
  return (
    <ButtonRow>
      {!blockedReason(restoreBackup, backup) && (
        <ButtonLink
          to={downloadPath(client, backupsApi.download, { backupId: backup.id })}
          reloadDocument
          download
        >
          Download archive
        </ButtonLink>
      )}
      <ActionButton look="primary" action={restoreBackup} row={backup} />
    </ButtonRow>
  );
}

export function BackupPage(): ReactNode {
  const { boltId = '', backupId = '' } = useParams();
  const query = useRead(backupsApi.show, { backupId: asId(backupId) ?? 0 });
  if (hasStatus(query.error, 404)) return <Navigate to={webPaths.boltBackups(boltId)} replace />;
  return (
    <Loaded query={query}>
      {(backup) => (
        <Page
          title={`Backup of ${backup.siteTitle}`}
          purpose="Restore all of it or a part, or download it as a tar archive."
          action={<Buttons backup={backup} />}
        >
          <Card title="Contents">
            <Details>
              {backupsView.details?.map((column) => (
                <ColumnDetail key={column.label} column={column} row={backup} />
              ))}
            </Details>
          </Card>
        </Page>
      )}
    </Loaded>
  );
}
