import type { ReactNode } from 'react';
import { useParams, useSearchParams } from 'react-router';
import { prefilled } from '../../../src/core/actions/action.ts';
import { asId } from '../../../src/core/actions/find.ts';
import { addStaffKey, grantSupportAccess } from '../../../src/core/actions/support-access.ts';
import { createStaffUser } from '../../../src/core/actions/users.ts';
import { cloudApi } from '../../../src/core/api/cloud.ts';
import { sitesApi } from '../../../src/core/api/sites.ts';
import { sshApi } from '../../../src/core/api/ssh.ts';
import { usersApi } from '../../../src/core/api/users.ts';
import { admits } from '../../../src/core/rules/roles.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { SHIELD_COLUMNS, shieldView } from '../../../src/core/views/cloud.ts';
import { standingsView } from '../../../src/core/views/standings.ts';
import { staffKeysView, supportAccessView } from '../../../src/core/views/support-access.ts';
import { staffView } from '../../../src/core/views/users.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionLink, ActionPage } from '../../actions/ActionPage.tsx';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { FigureTiles } from '../../kit/Figures.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { Page } from '../../kit/Page.tsx';
import { Section } from '../../kit/Section.tsx';
import { ListPage } from '../../views/List.tsx';
import { StandingList } from '../security/Standings.tsx';

export function SupportAccess(): ReactNode {
  const siteId = asId(useParams().siteId ?? '');
  const site = useRead(sitesApi.show, { siteId: siteId ?? 0 }, { enabled: Boolean(siteId) }).data;
  const purpose = site ? `The staff whose keys open ${site.title}.` : supportAccessView.purpose;
  const to = webPaths.createSshAccess + (siteId ? `?site=${siteId}` : '');
  return (
    <ListPage
      view={{ ...supportAccessView, purpose }}
      operation={sshApi.listGrants}
      within={{ type: 'staff', siteId }}
      linkTo={({ environmentId }) => (siteId ? undefined : webPaths.sshAccessTo(environmentId))}
      action={<ActionLink action={grantSupportAccess} to={to} />}
    />
  );
}

export function CreateSupportAccess(): ReactNode {
  const siteId = `${asId(useSearchParams()[0].get('site') ?? '') ?? ''}`;
  return (
    <ActionPage
      action={prefilled(grantSupportAccess, { siteId })}
      purpose="Let one of your own keys into a customer's site."
      back={webPaths.sshAccess}
    />
  );
}

export function StaffKeys(): ReactNode {
  return (
    <ListPage
      view={staffKeysView}
      operation={sshApi.listStaffKeys}
      action={<ActionLink action={addStaffKey} to={webPaths.createStaffKey} />}
    />
  );
}

export function CreateStaffKey(): ReactNode {
  return (
    <ActionPage
      action={addStaffKey}
      purpose="It opens no site until its holder grants it access."
      back={webPaths.sshManagement}
    />
  );
}

export function Staff(): ReactNode {
  return (
    <ListPage
      view={staffView}
      operation={usersApi.listStaff}
      action={<ActionButton look="primary" action={createStaffUser} />}
    />
  );
}

export function ShieldPage(): ReactNode {
  const { role } = useSession();
  const query = useRead(cloudApi.shield, {});
  return (
    <Page title={shieldView.title} purpose={standingsView.purpose}>
      <StandingList />
      <Section title="Who is shut out, and who can get in">
        <Loaded query={query}>
          {(shield) => (
            <FigureTiles
              figures={SHIELD_COLUMNS.map((column) => ({
                label: column.label,
                value: column.text(shield),
                to: admits(column.only, role) ? column.path : undefined,
              }))}
            />
          )}
        </Loaded>
      </Section>
    </Page>
  );
}
