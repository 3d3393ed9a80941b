import type { ReactNode } from 'react';
import { setVariable } from '../../../src/core/actions/variables.ts';
import { variablesApi } from '../../../src/core/api/variables.ts';
import { variablesView } from '../../../src/core/views/variables.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { ListPage } from '../../views/List.tsx';

export function Variables(): ReactNode {
  const site = useSite();
  return (
    <ListPage
      view={variablesView}
      operation={variablesApi.list}
      within={{ siteId: site.id }}
      action={<ActionButton look="primary" action={setVariable} row={site} />}
    />
  );
}
