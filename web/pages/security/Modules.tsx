import type { ReactNode } from 'react';
import { protectionsApi } from '../../../src/core/api/protections.ts';
import { moduleState, modulesView } from '../../../src/core/views/protections.ts';
import { ActionButtons } from '../../actions/ActionButtons.tsx';
import { useRead } from '../../data/use-read.ts';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { Cell } from '../../views/Cell.tsx';
import { AddonGate } from './AddonGate.tsx';
import { SiteSecurityPage } from './SiteSecurityPage.tsx';

function ModuleCards(): ReactNode {
  return (
    <Loaded query={useRead(protectionsApi.listModules, { siteId: useSite().id })}>
      {({ rows }) =>
        rows.map((row) => (
          <Card
            key={row.id}
            title={row.name}
            description={row.description}
            aside={
              <div className="flex items-center gap-3">
                <Cell column={moduleState} row={row} />
                <ActionButtons view={modulesView} row={row} />
              </div>
            }
          />
        ))
      }
    </Loaded>
  );
}

export function Modules(): ReactNode {
  return (
    <SiteSecurityPage title={modulesView.title} purpose={modulesView.purpose}>
      <AddonGate addon="vulnerabilities">
        <ModuleCards />
      </AddonGate>
    </SiteSecurityPage>
  );
}
