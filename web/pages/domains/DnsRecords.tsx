import type { ReactNode } from 'react';
import type { DnsTarget } from '../../../src/core/client/dns.ts';
import type { DnsRecord } from '../../../src/core/rules/domains.ts';
import { dnsColumns } from '../../../src/core/views/domains.ts';
import { Card } from '../../kit/Card.tsx';
import { Copyable } from '../../kit/CopyButton.tsx';
import { Detail, Details } from '../../kit/Details.tsx';
import { ColumnDetail } from '../../views/Cell.tsx';

export function DnsCard({ target }: { readonly target: DnsTarget }): ReactNode {
  return (
    <Card
      title="DNS setup"
      description="Point a domain here with an A record, or a subdomain with a CNAME."
    >
      <Details>
        {dnsColumns.map((column) => (
          <ColumnDetail key={column.label} column={column} row={target} />
        ))}
      </Details>
    </Card>
  );
}

/** One record to set. `children` are further details of it. */
export function RecordBox({
  record,
  children,
}: {
  readonly record: DnsRecord;
  readonly children?: ReactNode;
}): ReactNode {
  return (
    <div
      role="group"
      aria-label={`${record.type} record for ${record.name}`}
      className="rounded-lg border px-4"
    >
      <Details>
        <Detail label="Name">
          <Copyable label="Name" value={record.name} />
        </Detail>
        <Detail label="Type">{record.type}</Detail>
        <Detail label="Value">
          <Copyable label="Value" value={record.value} />
        </Detail>
        {children}
      </Details>
    </div>
  );
}

export function DnsRecords({ records }: { readonly records: readonly DnsRecord[] }): ReactNode {
  return records.map((record) => <RecordBox key={record.type + record.value} record={record} />);
}
