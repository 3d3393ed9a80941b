import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { connectDatabase, createDatabase } from '../../../src/core/actions/databases.ts';
import { blockedReason } from '../../../src/core/actions/form.ts';
import { databasesApi, type Database } from '../../../src/core/api/databases.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { databasesView, siteDatabasesView } from '../../../src/core/views/databases.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ButtonLink } from '../../kit/Button.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { useBolt, useSite } from '../../layouts/scopes.tsx';
import { ListPage } from '../../views/List.tsx';

export function BoltDatabases(): ReactNode {
  const bolt = useBolt();
  const create = blockedReason(createDatabase, bolt) ? (
    <ActionButton look="primary" action={createDatabase} row={bolt} />
  ) : (
    <ButtonLink look="primary" to={webPaths.createDatabase(bolt.id)}>
      <Plus aria-hidden /> {createDatabase.label}
    </ButtonLink>
  );
  return (
    <ListPage
      view={databasesView}
      operation={databasesApi.listInBolt}
      within={{ boltId: bolt.id }}
      linkTo={({ id }) => webPaths.database(bolt.id, id)}
      action={create}
    />
  );
}

export function SiteDatabases(): ReactNode {
  const site = useSite();
  const settings = ({ id }: Database): string => webPaths.siteDatabase(site.boltId, site.id, id);
  const buttons = (
    <ButtonRow>
      <ButtonLink to={webPaths.databases(site.boltId)}>The Bolt's databases</ButtonLink>
      <ActionButton look="primary" action={connectDatabase} row={site} />
    </ButtonRow>
  );
  return (
    <ListPage
      view={siteDatabasesView}
      operation={databasesApi.listInSite}
      within={{ siteId: site.id }}
      linkTo={settings}
      button={(row) => <ButtonLink to={settings(row)}>Settings</ButtonLink>}
      action={buttons}
    />
  );
}
