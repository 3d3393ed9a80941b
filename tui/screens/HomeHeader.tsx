import { Text } from 'ink';
import { useContext, type ReactNode } from 'react';
import { cloudApi } from '../../src/core/api/cloud.ts';
import { ALERT_COUNTS, TOTALS } from '../../src/core/views/alerts.ts';
import { ACCENT, Line, Said } from '../kit/Line.tsx';
import { valuesOf } from '../kit/ValueList.tsx';
import { BodySizeContext } from '../shell.ts';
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
  const { width } = useContext(BodySizeContext);
  const texts = raised.map(({ label, value }) => `  ${label} ${value}`);
  const rest = (from: number): string =>
    from < texts.length ? `  and ${texts.length - from} more` : '';
  let shown = texts.length;
  while (shown > 1 && texts.slice(0, shown).join('').length + rest(shown).length > width) shown--;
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
        {raised.slice(0, shown).map(({ label, tone }, index) => (
          <Said key={label} tone={tone}>
            {texts[index] ?? ''}
          </Said>
        ))}
        <Said dim>{rest(shown)}</Said>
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
