import type { ReactNode } from 'react';
import { resetSshPassword } from '../../../src/core/actions/ssh.ts';
import type { Site } from '../../../src/core/api/sites.ts';
import { loginColumns } from '../../../src/core/views/ssh.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { Card } from '../../kit/Card.tsx';
import { Details } from '../../kit/Details.tsx';
import { ColumnDetail } from '../../views/Cell.tsx';

export function LoginCard({ site }: { readonly site: Site }): ReactNode {
  return (
    <Card
      title="Login information"
      description="For SSH, SFTP, scp and rsync."
      aside={<ActionButton action={resetSshPassword} row={site} />}
    >
      <Details>
        {loginColumns.map((column) => (
          <ColumnDetail key={column.label} column={column} row={site} />
        ))}
      </Details>
    </Card>
  );
}
