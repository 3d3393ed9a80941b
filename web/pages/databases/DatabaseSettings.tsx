import type { ReactNode } from 'react';
import { Navigate, useNavigate, useParams } from 'react-router';
import {
  deleteDatabase,
  importDatabase,
  renameDatabase,
  resetDatabasePassword,
} from '../../../src/core/actions/databases.ts';
import { asId } from '../../../src/core/actions/find.ts';
import { blockedReason } from '../../../src/core/actions/form.ts';
import { databasesApi, type Database } from '../../../src/core/api/databases.ts';
import { hasStatus } from '../../../src/core/api/errors.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { databasesView } from '../../../src/core/views/databases.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { downloadPath } from '../../data/download.ts';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Details } from '../../kit/Details.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Page } from '../../kit/Page.tsx';
import { ColumnDetail } from '../../views/Cell.tsx';

function Dumps({ database }: { readonly database: Database }): ReactNode {
  const { client } = useSession();
  const path = downloadPath(client, databasesApi.export, {
    boltId: database.boltId,
    databaseId: database.id,
    gzip: true,
  });
  const buttons = (
    <ButtonRow>
      {!blockedReason(importDatabase, database) && (
        <ButtonLink to={path} reloadDocument download>
          Export dump
        </ButtonLink>
      )}
      <ActionButton action={importDatabase} row={database} />
    </ButtonRow>
  );
  return (
    <Card
      title="Export and import"
      description="Dumps of mysqldump and phpMyAdmin can be imported, plain or gzip."
      aside={buttons}
    />
  );
}

export function DatabaseSettings(): ReactNode {
  const { boltId = '', siteId, databaseId = '' } = useParams();
  const navigate = useNavigate();
  const list = siteId ? webPaths.siteDatabases(boltId, siteId) : webPaths.databases(boltId);
  const query = useRead(databasesApi.show, { boltId, databaseId: asId(databaseId) ?? 0 });
  if (hasStatus(query.error, 404)) return <Navigate to={list} replace />;
  return (
    <Loaded query={query}>
      {(database) => (
        <Page title={database.name} purpose="The settings of this database.">
          <Card
            title="Login"
            aside={<ActionButton action={resetDatabasePassword} row={database} />}
          >
            <Details>
              {databasesView.details?.slice(1).map((column) => (
                <ColumnDetail key={column.label} column={column} row={database} />
              ))}
            </Details>
          </Card>
          <Card title="Name">
            <ActionForm action={renameDatabase} row={database} />
          </Card>
          <Dumps database={database} />
          <Card
            title="Delete this database"
            description="Its data and its user are deleted. If a site uses it, that site is backed up first."
            aside={
              <ActionButton
                look="danger"
                action={deleteDatabase}
                row={database}
                onDone={() => navigate(list, { replace: true })}
              />
            }
          />
        </Page>
      )}
    </Loaded>
  );
}
