import { Text } from 'ink';
import { useState, type ReactNode } from 'react';
import { firewallApi, type DomainSecurity } from '../../src/core/api/firewall.ts';
import {
  FIREWALL_MEASURES,
  FIREWALL_RANGE_CHOICES,
  NOT_COUNTED,
} from '../../src/core/views/firewall.ts';
import { useKeys } from '../keys/use-keys.ts';
import { ACCENT, Line, Said, Title } from '../kit/Line.tsx';
import type { Screen } from '../shell.ts';
import { useData } from '../use-data.ts';
import { sparkline } from './sparkline.ts';
import { Status } from './Status.tsx';

function FirewallHistoryScreen({ row }: { readonly row: DomainSecurity }): ReactNode {
  const { environmentId: siteId, domain } = row;
  const [turn, setTurn] = useState(0);
  const { value: range = '24h', label } =
    FIREWALL_RANGE_CHOICES[turn % FIREWALL_RANGE_CHOICES.length] ?? {};
  const data = useData(range, (client) =>
    client.call(firewallApi.history, { siteId, domain, range }),
  );
  useKeys('screen', [{ keys: ['t'], label: 'next range', run: () => setTurn(turn + 1) }]);
  const history = data.value;
  return (
    <>
      <Title aside={label}>{`Flagged on ${domain}`}</Title>
      {history &&
        FIREWALL_MEASURES.map(({ key, label, format }) => (
          <Line key={key}>
            <Said dim>{`  ${label.padEnd(14)}`}</Said>
            <Text color={ACCENT}>{sparkline(history.points.map((point) => point[key]))}</Text>
            {`  ${format(history.totals[key])}`}
          </Line>
        ))}
      <Status data={data} notice={row.firewallMode === 'off' ? NOT_COUNTED : row.firewallProblem} />
    </>
  );
}

export function firewallHistoryScreen(row: DomainSecurity): Screen {
  return { crumb: 'History', body: <FirewallHistoryScreen row={row} /> };
}
