import type { ReactNode } from 'react';
import { lockSite, unlockSite } from '../../../src/core/actions/going-live.ts';
import type { Site } from '../../../src/core/api/sites.ts';
import { lockColumns } from '../../../src/core/views/going-live.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { Card } from '../../kit/Card.tsx';
import { Details } from '../../kit/Details.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { ColumnDetail } from '../../views/Cell.tsx';

export function LockCard({ site }: { readonly site: Site }): ReactNode {
  const isLocked = site.lockUser !== null;
  const buttons = (
    <ButtonRow>
      {isLocked && <ActionButton action={unlockSite} row={site} />}
      <ActionButton action={lockSite} row={site} />
    </ButtonRow>
  );
  return (
    <Card
      title="Password"
      description={
        isLocked
          ? 'Visitors must give this login to see any page or file.'
          : 'Anyone who knows its address can see the site.'
      }
      aside={buttons}
    >
      {isLocked && (
        <Details>
          {lockColumns.map((column) => (
            <ColumnDetail key={column.label} column={column} row={site} />
          ))}
        </Details>
      )}
    </Card>
  );
}
