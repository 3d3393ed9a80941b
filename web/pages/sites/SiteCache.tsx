import type { ReactNode } from 'react';
import { purgeEverything, setCacheMode } from '../../../src/core/actions/cache.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { Card } from '../../kit/Card.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { useSite } from '../../layouts/scopes.tsx';

export function SiteCache(): ReactNode {
  const site = useSite();
  return (
    <Page
      title="Caching"
      purpose="A cached copy reaches visitors sooner than one that PHP must build."
    >
      <Notice>{site.notice}</Notice>
      <Card title="What is cached" description="Changing the mode also empties the cache.">
        <ActionForm action={setCacheMode} row={site} />
      </Card>
      <Card
        title="Purge the cache"
        description="Do this when visitors should see a change at once."
        aside={<ActionButton action={purgeEverything} row={site} />}
      />
    </Page>
  );
}
