import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import {
  deleteBolt,
  keepBolt,
  renameBolt,
  scheduleDeletion,
} from '../../../src/core/actions/bolts.ts';
import { moveBolt } from '../../../src/core/actions/relocation.ts';
import {
  cancelTransfer,
  requestTransfer,
  transferAtOnce,
} from '../../../src/core/actions/transfers.ts';
import type { Bolt } from '../../../src/core/api/bolts.ts';
import { serversApi } from '../../../src/core/api/servers.ts';
import { transfersApi, type Transfer } from '../../../src/core/api/transfers.ts';
import { formatDateTime } from '../../../src/core/rules/dates.ts';
import { admits } from '../../../src/core/rules/roles.ts';
import { countOf } from '../../../src/core/rules/text.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { boltsView } from '../../../src/core/views/bolts.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { useBrand, useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { Card } from '../../kit/Card.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { useBolt } from '../../layouts/scopes.tsx';

function TransferCard({ bolt }: { readonly bolt: Bolt }): ReactNode {
  const { role } = useSession();
  const last = useRead(transfersApi.status, { boltId: bolt.id }).data;
  const pending = last?.status === 'pending' ? last : undefined;
  const buttons = (
    <ButtonRow>
      {role === 'admin' && <ActionButton action={transferAtOnce} row={bolt} />}
      {!pending && <ActionButton action={requestTransfer} row={bolt} />}
      {pending && bolt.permissions.includes('bolt.transfer') && (
        <ActionButton action={cancelTransfer} row={{ ...pending, token: undefined } as Transfer} />
      )}
    </ButtonRow>
  );
  return (
    <Card
      title="Ownership"
      description="Hand the Bolt to another user, such as your client."
      aside={buttons}
    >
      <Notice>
        {pending &&
          `A transfer to ${pending.toEmail} is in progress, until ${formatDateTime(pending.expiresAt)} UTC.`}
      </Notice>
    </Card>
  );
}

function ServerCard({ bolt }: { readonly bolt: Bolt }): ReactNode {
  const server = useRead(serversApi.show, { serverId: bolt.serverId }).data;
  return (
    <Card
      title="Server"
      description={server && `The Bolt is on ${server.hostname}, in ${bolt.locationName}.`}
      aside={<ActionButton action={moveBolt} row={bolt} />}
    />
  );
}

export function BoltSettings(): ReactNode {
  const bolt = useBolt();
  const { role } = useSession();
  const navigate = useNavigate();
  const days = useBrand()?.archiveDays;
  const leave = (): void => void navigate(webPaths.archive, { replace: true });
  const buttons = (
    <ButtonRow>
      <ActionButton action={bolt.deleteAt ? keepBolt : scheduleDeletion} row={bolt} />
      <ActionButton look="danger" action={deleteBolt} row={bolt} onDone={leave} />
    </ButtonRow>
  );
  return (
    <Page title="Bolt settings" purpose={`Rename, transfer or delete ${bolt.name}.`}>
      <Notice>{boltsView.notice?.(bolt)}</Notice>
      <Card title="Name" description="Your sites and their addresses stay as they are.">
        <ActionForm action={renameBolt} row={bolt} />
      </Card>
      <TransferCard bolt={bolt} />
      {admits(moveBolt.only, role) && <ServerCard bolt={bolt} />}
      <Card
        title="Delete this Bolt"
        description={
          days &&
          `Its sites stop answering. It can be restored from the archive for ${countOf(days, 'day')}.`
        }
        aside={buttons}
      />
    </Page>
  );
}
