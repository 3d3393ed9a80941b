import type { ReactNode } from 'react';
import { Navigate, useParams } from 'react-router';
import { asId } from '../../../src/core/actions/find.ts';
import { allocationApi } from '../../../src/core/api/allocation.ts';
import { hasStatus } from '../../../src/core/api/errors.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { allocationView, bucketView } from '../../../src/core/views/allocation.ts';
import { useRead } from '../../data/use-read.ts';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { ListPage } from '../../views/List.tsx';
import { ViewDetails } from '../../views/ViewDetails.tsx';

export function Allocation(): ReactNode {
  const customerId = asId(useParams().accountId ?? '');
  const query = useRead(
    allocationApi.bucket,
    { customerId: customerId ?? 0 },
    { enabled: customerId !== undefined },
  );
  if (!customerId || hasStatus(query.error, 404) || hasStatus(query.error, 409))
    return <Navigate to={webPaths.landing} replace />;
  return (
    <Loaded query={query}>
      {(bucket) => (
        <ListPage
          view={allocationView}
          operation={allocationApi.list}
          within={{ customerId }}
          linkTo={({ id }) => webPaths.plan(id)}
        >
          <Card title={bucketView.title}>
            <ViewDetails view={bucketView} row={bucket} />
          </Card>
        </ListPage>
      )}
    </Loaded>
  );
}
