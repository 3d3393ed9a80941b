import { useContext, type ReactNode } from 'react';
import type { Client } from '../../src/core/client/client.ts';
import type { View } from '../../src/core/views/view.ts';
import { Line, Title } from '../kit/Line.tsx';
import { ValueList, valuesOf } from '../kit/ValueList.tsx';
import { BodySizeContext, type Screen } from '../shell.ts';
import { useData } from '../use-data.ts';
import { Status } from './Status.tsx';

interface SummaryProps<Row> {
  readonly view: View<Row>;
  load(client: Client): Promise<Row>;
}

/** The lines of one record that stands in no list. */
function SummaryScreen<Row>({ view, load }: SummaryProps<Row>): ReactNode {
  const { height } = useContext(BodySizeContext);
  const data = useData('', load);
  return (
    <>
      <Title>{view.title}</Title>
      <Line />
      {data.value && (
        <ValueList
          values={valuesOf(view.details ?? view.columns, data.value)}
          height={Math.max(1, height - 3)}
          level="screen"
        />
      )}
      <Status data={data} />
    </>
  );
}

export function summaryScreen<Row>(view: View<Row>, load: SummaryProps<Row>['load']): Screen {
  return { crumb: view.title, body: <SummaryScreen view={view} load={load} /> };
}
