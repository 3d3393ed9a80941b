import type { ReactNode } from 'react';
import { Navigate, useNavigate, useParams, useSearchParams } from 'react-router';
import { asId } from '../../../src/core/actions/find.ts';
import { acceptInvitation } from '../../../src/core/actions/members.ts';
import { acceptTransfer, declineTransfer } from '../../../src/core/actions/transfers.ts';
import { hasStatus } from '../../../src/core/api/errors.ts';
import { membersApi } from '../../../src/core/api/members.ts';
import { transfersApi, type Transfer } from '../../../src/core/api/transfers.ts';
import { errorText } from '../../../src/core/client/error-text.ts';
import { AFTER_TRANSFER, transferCostText } from '../../../src/core/rules/accounts.ts';
import { countOf } from '../../../src/core/rules/text.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { invitationsView, transfersView } from '../../../src/core/views/teams.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { useRead } from '../../data/use-read.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Details } from '../../kit/Details.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { ColumnDetail } from '../../views/Cell.tsx';
import { ListSection } from '../../views/ListSection.tsx';

function pageOf({ status, boltId, token }: Transfer): string | undefined {
  return status === 'pending' && token ? `${webPaths.transfer(boltId)}?token=${token}` : undefined;
}

export function Invitations(): ReactNode {
  const [next] = useRead(membersApi.invitations, { page: 1 }).data?.rows ?? [];
  return (
    <Page title="Invitations and transfers" purpose={invitationsView.purpose}>
      <Notice action={<ActionButton look="primary" action={acceptInvitation} row={next} />}>
        {next && `You are invited to ${next.boltName}.`}
      </Notice>
      <ListSection view={invitationsView} operation={membersApi.invitations} />
      <ListSection view={transfersView} operation={transfersApi.list} linkTo={pageOf} />
    </Page>
  );
}

/** Outside the Bolt's scope, since the Bolt is not the visitor's yet. */
export function AcceptTransfer(): ReactNode {
  const boltId = asId(useParams().boltId ?? '') ?? 0;
  const token = useSearchParams()[0].get('token');
  const navigate = useNavigate();
  const query = useRead(
    transfersApi.validate,
    { boltId, token: token ?? '' },
    { enabled: token !== null, awaitsVisitor: true },
  );
  if (token === null) return <Navigate to={webPaths.invitations} replace />;
  if (hasStatus(query.error, 404) || hasStatus(query.error, 409))
    return (
      <Page title="Accept a Bolt" purpose="This link cannot be used.">
        <Notice action={<ButtonLink to={webPaths.invitations}>Your transfers</ButtonLink>}>
          {errorText(query.error)}
        </Notice>
      </Page>
    );
  return (
    <Page title="Accept a Bolt" purpose="Its owner wants to hand it over to you.">
      <Loaded query={query}>
        {(transfer) => (
          <Card
            title={transfer.boltName}
            description={`${countOf(transfer.siteCount, 'site')} on the ${transfer.planName} plan. ${transferCostText(transfer.cost)}`}
          >
            <Details>
              {transfersView.columns.slice(1).map((column) => (
                <ColumnDetail key={column.label} column={column} row={transfer} />
              ))}
            </Details>
            <p className="text-muted">{AFTER_TRANSFER}</p>
            <ButtonRow>
              <ActionButton
                action={declineTransfer}
                row={transfer}
                onDone={() => void navigate(webPaths.landing)}
              />
              <ActionButton
                look="primary"
                action={acceptTransfer}
                row={transfer}
                onDone={() => void navigate(webPaths.bolt(boltId))}
              />
            </ButtonRow>
          </Card>
        )}
      </Loaded>
    </Page>
  );
}
