import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { deleteBolt, renameBolt } from '../../../src/core/actions/bolts.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { Card } from '../../kit/Card.tsx';
import { Page } from '../../kit/Page.tsx';
import { useBolt } from '../../layouts/scopes.tsx';

export function BoltSettings(): ReactNode {
  const bolt = useBolt();
  const navigate = useNavigate();
  const leave = (): void => void navigate(webPaths.bolts, { replace: true });
  return (
    <Page title="Bolt settings" purpose={`Rename or delete ${bolt.name}.`}>
      <Card title="Name" description="Your sites and their addresses stay as they are.">
        <ActionForm action={renameBolt} row={bolt} />
      </Card>
      <Card
        title="Delete this Bolt"
        description="Its sites, their files and its databases are deleted for good."
        aside={<ActionButton look="danger" action={deleteBolt} row={bolt} onDone={leave} />}
      />
    </Page>
  );
}
