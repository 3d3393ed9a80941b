import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Usage } from '../../../src/core/api/statistics.ts';
import { ALLOWANCES, usageView } from '../../../src/core/views/statistics.ts';
import { Card } from '../../kit/Card.tsx';
import { Detail, Details } from '../../kit/Details.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { Meter } from '../../kit/Meter.tsx';
import { Notice } from '../../kit/Notice.tsx';

export function UsageCard({
  query,
  statistics,
}: {
  readonly query: UseQueryResult<Usage>;
  readonly statistics?: string;
}): ReactNode {
  const meterOf = (usage: Usage, label: string): ReactNode => {
    const key = ALLOWANCES.find((allowance) => allowance.label === label)?.key;
    return (
      key &&
      usage[key].available > 0 && (
        <Meter label={label} used={usage[key].used} limit={usage[key].available} />
      )
    );
  };
  return (
    <Card
      title={usageView.title}
      description={usageView.purpose}
      aside={
        statistics && (
          <Link to={statistics} className="link">
            See statistics
          </Link>
        )
      }
    >
      <Loaded query={query}>
        {(usage) => (
          <>
            <Notice>{usageView.notice?.(usage)}</Notice>
            <Details>
              {usageView.columns.map((column) => (
                <Detail key={column.label} label={column.label}>
                  <span className="flex flex-wrap items-center justify-between gap-x-3">
                    {column.text(usage)}
                    {meterOf(usage, column.label)}
                  </span>
                </Detail>
              ))}
            </Details>
          </>
        )}
      </Loaded>
    </Card>
  );
}
