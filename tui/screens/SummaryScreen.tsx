import { type ReactNode } from 'react';
import type { Client } from '../../src/core/client/client.ts';
import type { View } from '../../src/core/views/view.ts';
import { Page } from '../kit/Page.tsx';
import { valuesOf } from '../kit/ValueList.tsx';
import { type Screen } from '../shell.ts';
import { useData } from '../use-data.ts';
import { ValuesAndStatus } from './Status.tsx';

interface SummaryProps<Row> {
  readonly view: View<Row>;
  load(client: Client): Promise<Row>;
}

/** The lines of one record that stands in no list. */
function SummaryScreen<Row>({ view, load }: SummaryProps<Row>): ReactNode {
  const data = useData('', load);
  const row = data.value;
  return (
    <Page title={view.title}>
      <ValuesAndStatus
        values={row ? valuesOf(view.details ?? view.columns, row) : []}
        data={data}
        notice={row && view.notice?.(row)}
      />
    </Page>
  );
}

export function summaryScreen<Row>(view: View<Row>, load: SummaryProps<Row>['load']): Screen {
  return { crumb: view.title, body: <SummaryScreen view={view} load={load} /> };
}
