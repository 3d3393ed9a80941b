import { useContext, useState, type ReactNode } from 'react';
import { domainSubject } from '../../src/core/actions/domains.ts';
import { boltsApi } from '../../src/core/api/bolts.ts';
import { notFound } from '../../src/core/api/errors.ts';
import { searchApi, type Found } from '../../src/core/api/search.ts';
import { sitesApi } from '../../src/core/api/sites.ts';
import type { Client } from '../../src/core/client/client.ts';
import { searchView } from '../../src/core/views/search.ts';
import { useKeys } from '../keys/use-keys.ts';
import { useSelection } from '../keys/use-selection.ts';
import { Paragraph, roomFor } from '../kit/Line.tsx';
import { Prompt } from '../kit/Prompt.tsx';
import { Table, TABLE_MARGIN } from '../kit/Table.tsx';
import { screenOfCustomer, staffScreen } from '../places/customers.ts';
import { domainScreen } from '../places/domains.ts';
import { boltSitesScreen, siteScreen } from '../places/hosting.ts';
import { screenOfServer } from '../places/servers.ts';
import { BodySizeContext, useShell, type Screen } from '../shell.ts';
import { useData } from '../use-data.ts';

async function screenOf(client: Client, { kind, id }: Found): Promise<Screen> {
  if (kind === 'bolts') return boltSitesScreen(await client.call(boltsApi.show, { boltId: id }));
  if (kind === 'sites') return siteScreen(await client.call(sitesApi.show, { siteId: id }));
  if (kind === 'customers') return screenOfCustomer(client, id);
  if (kind === 'servers') return screenOfServer(client, id);
  if (kind === 'staff') return staffScreen();
  const [domain] = await domainSubject.find(client, `${id}`, {});
  if (!domain) throw notFound('Domain');
  return domainScreen(domain);
}

export function Search({ onClose }: { onClose(): void }): ReactNode {
  const shell = useShell();
  const { height } = useContext(BodySizeContext);
  const [text, setText] = useState('');
  const q = text.trim();
  const data = useData(q, (client) =>
    q ? client.call(searchApi.everywhere, { q }) : Promise.resolve([]),
  );
  const found = data.key === q ? data.value : undefined;
  // Ids are unique only within a kind.
  const rows = (found ?? []).map((row, id) => ({ ...row, id }));
  const { selected, visible, bindings } = useSelection(
    rows,
    ({ kind, title, path }) => kind + title + path,
    roomFor(rows.length, height - 1 - TABLE_MARGIN),
  );
  useKeys(
    'dialog',
    bindings.slice(0, 2).map((binding) => ({ ...binding, keys: binding.keys.slice(0, 1) })),
  );

  const open = (): void => {
    const row = selected && found?.[selected.id];
    if (!row) return;
    shell.whenLoaded(screenOf(shell.client, row), (screen) => {
      onClose();
      shell.open(screen);
    });
  };
  return (
    <>
      <Prompt
        sign="Search: "
        verb="open"
        value={text}
        onChange={setText}
        onEnter={open}
        onCancel={onClose}
      />
      <Table columns={searchView.columns} rows={visible} all={rows} selected={selected} />
      {q === '' && <Paragraph dim>{searchView.purpose}</Paragraph>}
      {q !== '' && found?.length === 0 && <Paragraph dim>{searchView.empty}</Paragraph>}
      {data.failure && <Paragraph tone="bad">{data.failure}</Paragraph>}
    </>
  );
}
