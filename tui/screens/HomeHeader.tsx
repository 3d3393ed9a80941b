import { Text } from 'ink';
import type { ReactNode } from 'react';
import { cloudApi } from '../../src/core/api/cloud.ts';
import { ALERT_COUNTS, TOTALS } from '../../src/core/views/alerts.ts';
import { ACCENT, Line, Said } from '../kit/Line.tsx';
import { valuesOf } from '../kit/ValueList.tsx';
import { useData } from '../use-data.ts';

export const HOME_HEADER_HEIGHT = 4;

/** The digits that lead to a place from anywhere. */
export const QUICK_PLACES = [
  'alerts',
  'customers',
  'bolts',
  'sites',
  'servers',
  'top',
  'lookup',
  'jobs',
  'audit',
];

/** What the cloud holds, and how many alerts of each kind are open. */
export function HomeHeader(): ReactNode {
  const { value: overview } = useData('', (client) => client.call(cloudApi.overview, {}));
  const raised = overview
    ? valuesOf(ALERT_COUNTS, overview).filter(({ value }) => value !== '0')
    : [];
  return (
    <>
      <Line>
        {overview &&
          valuesOf(TOTALS, overview).map(({ label, value }) => (
            <Text key={label}>
              <Said dim>{`  ${label} `}</Said>
              <Said bold>{value}</Said>
            </Text>
          ))}
      </Line>
      <Line>
        {raised.map(({ label, value, tone }) => (
          <Said key={label} tone={tone}>{`  ${label} ${value}`}</Said>
        ))}
        {overview && raised.length === 0 && <Said tone="good">{'  No open alerts'}</Said>}
      </Line>
      <Line>
        {QUICK_PLACES.slice(1).map((name, index) => (
          <Text key={name}>
            <Text color={ACCENT}>{`  ${index + 1}`}</Text>
            <Text dimColor>{` ${name}`}</Text>
          </Text>
        ))}
      </Line>
      <Line />
    </>
  );
}
