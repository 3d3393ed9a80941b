import type { ReactNode } from 'react';
import type { Server } from '../../../src/core/api/servers.ts';
import type { View } from '../../../src/core/views/view.ts';
import { Card } from '../../kit/Card.tsx';
import { Detail, Details } from '../../kit/Details.tsx';
import { Meter } from '../../kit/Meter.tsx';
import { ViewDetails } from '../../views/ViewDetails.tsx';

function Use({
  label,
  whole,
  free,
}: {
  readonly label: string;
  readonly whole: number;
  readonly free: number;
}): ReactNode {
  return (
    <Detail label={label}>
      <span className="flex items-center gap-3">
        <Meter label={label} used={whole - free} limit={whole} />
        {Math.round((100 * (whole - free)) / whole)}%
      </span>
    </Detail>
  );
}

export function MachineCards({
  view,
  server,
}: {
  readonly view: View<Server>;
  readonly server: Server;
}): ReactNode {
  const { facts } = server;
  return (
    <div className="grid items-start gap-4 xl:grid-cols-[3fr_2fr]">
      <Card title="Machine">
        <ViewDetails view={view} row={server} />
      </Card>
      {facts && (
        <Card title="In use">
          <Details>
            <Use label="Memory" whole={facts.memory} free={facts.memoryFree} />
            <Use label="Storage" whole={facts.storage} free={facts.storageFree} />
          </Details>
        </Card>
      )}
    </div>
  );
}
