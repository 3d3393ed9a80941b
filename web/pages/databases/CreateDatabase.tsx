import { useEffect, useState, type ReactNode } from 'react';
import { Navigate, useNavigate } from 'react-router';
import { createDatabase, databaseFacts } from '../../../src/core/actions/databases.ts';
import type { Database } from '../../../src/core/api/databases.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { Facts } from '../../actions/Facts.tsx';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { FormPanel, Page } from '../../kit/Page.tsx';
import { useBolt } from '../../layouts/scopes.tsx';

/** Handed from page to page in memory, since the browser's history would keep the password. */
const made = new Map<number, Database>();

/** Its result has a page, and so needs no dialog. */
const CREATE = { ...createDatabase, facts: undefined };

export function CreateDatabase(): ReactNode {
  const bolt = useBolt();
  const navigate = useNavigate();
  const showResult = (database: unknown): void => {
    made.set(bolt.id, database as Database);
    void navigate(webPaths.databaseResult(bolt.id), { replace: true });
  };
  return (
    <Page
      title={createDatabase.label}
      purpose="An empty utf8mb4 database, with a user that can see no other."
    >
      <FormPanel>
        <ActionForm
          action={CREATE}
          row={bolt}
          onDone={showResult}
          onCancel={() => navigate(webPaths.databases(bolt.id))}
        />
      </FormPanel>
    </Page>
  );
}

export function DatabaseResult(): ReactNode {
  const { id: boltId } = useBolt();
  const [database] = useState(() => made.get(boltId));
  useEffect(() => void made.delete(boltId), [boltId]);
  if (!database) return <Navigate to={webPaths.databases(boltId)} replace />;
  return (
    <Page title="Database created" purpose={`This is how a site logs in to ${database.name}.`}>
      <Card title="Login">
        <Facts facts={databaseFacts(database)} />
        <ButtonRow>
          <ButtonLink look="primary" to={webPaths.databases(boltId)}>
            Done
          </ButtonLink>
        </ButtonRow>
      </Card>
    </Page>
  );
}
