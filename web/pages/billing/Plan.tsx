import type { ReactNode } from 'react';
import type { Action } from '../../../src/core/actions/action.ts';
import { changeStorage, switchPlan } from '../../../src/core/actions/subscriptions.ts';
import { invoicesApi } from '../../../src/core/api/invoices.ts';
import { subscriptionsApi, type Subscription } from '../../../src/core/api/subscriptions.ts';
import { formatStorage } from '../../../src/core/rules/units.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { invoicesView } from '../../../src/core/views/invoices.ts';
import { subscriptionView } from '../../../src/core/views/subscriptions.ts';
import { ActionButtons } from '../../actions/ActionButtons.tsx';
import { ActionPage } from '../../actions/ActionPage.tsx';
import { useRead } from '../../data/use-read.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { Section } from '../../kit/Section.tsx';
import { useBolt } from '../../layouts/scopes.tsx';
import { ListPage } from '../../views/List.tsx';
import { ViewDetails } from '../../views/ViewDetails.tsx';

function WithSubscription({
  children,
}: {
  children(subscription: Subscription): ReactNode;
}): ReactNode {
  return (
    <Loaded query={useRead(subscriptionsApi.show, { boltId: useBolt().id })}>{children}</Loaded>
  );
}

function Overview({ row }: { readonly row: Subscription }): ReactNode {
  const view = subscriptionView(row);
  const withPage: readonly Action[] = [switchPlan, changeStorage];
  const others = view.actions?.filter((action) => !withPage.includes(action));
  const links = (
    <ButtonRow>
      <ButtonLink to={webPaths.changeStorage(row.id)}>{changeStorage.label}</ButtonLink>
      <ButtonLink look="primary" to={webPaths.switchPlan(row.id)}>
        {switchPlan.label}
      </ButtonLink>
    </ButtonRow>
  );
  return (
    <Page title={view.title} purpose={view.purpose} action={links}>
      <Notice>{view.notice?.(row)}</Notice>
      <Card title="Subscription">
        <ViewDetails view={view} row={row} />
        <ActionButtons view={{ ...view, actions: others }} row={row} />
      </Card>
      {row.billed && (
        <Section title={invoicesView.title}>
          <ListPage
            embedded
            view={invoicesView}
            operation={invoicesApi.list}
            within={{ boltId: row.id }}
            linkTo={({ id }) => webPaths.invoice(id)}
          />
        </Section>
      )}
    </Page>
  );
}

export function PlanAndBilling(): ReactNode {
  return <WithSubscription>{(row) => <Overview row={row} />}</WithSubscription>;
}

export function SwitchPlan(): ReactNode {
  const suggestion = useRead(subscriptionsApi.suggest, { boltId: useBolt().id }).data;
  return (
    <WithSubscription>
      {(row) => (
        <ActionPage
          action={switchPlan}
          row={row}
          purpose={`${row.boltName} is on ${row.plan.name}. ${suggestion?.text ?? ''}`}
          back={webPaths.plan(row.id)}
        />
      )}
    </WithSubscription>
  );
}

export function ChangeStorage(): ReactNode {
  return (
    <WithSubscription>
      {(row) => (
        <ActionPage
          action={changeStorage}
          row={row}
          purpose={`${row.plan.name} includes ${formatStorage(row.plan.storage)}.`}
          back={webPaths.plan(row.id)}
        />
      )}
    </WithSubscription>
  );
}
