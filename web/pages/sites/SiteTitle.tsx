import { Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { blockedReason } from '../../../src/core/actions/form.ts';
import { renameSite } from '../../../src/core/actions/sites.ts';
import type { Site } from '../../../src/core/api/sites.ts';
import { siteColumns } from '../../../src/core/views/site-columns.ts';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { Button } from '../../kit/Button.tsx';
import { Heading } from '../../kit/Page.tsx';
import { Cell } from '../../views/Cell.tsx';

/** The site's name, which turns into its own form. */
export function SiteTitle({ site }: { readonly site: Site }): ReactNode {
  const [mode, setMode] = useState<'view' | 'edit' | 'edited'>('view');
  const close = (): void => setMode('edited');
  if (mode === 'edit') {
    return (
      <div className="w-96 max-w-full pb-2" onKeyDown={({ key }) => key === 'Escape' && close()}>
        <h1 className="sr-only">{site.title}</h1>
        <ActionForm action={renameSite} row={site} onDone={close} onCancel={close} />
      </div>
    );
  }
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Heading>{site.title}</Heading>
      <Cell column={siteColumns.state} row={site} />
      {!blockedReason(renameSite, site) && (
        <Button
          look="quiet"
          aria-label={renameSite.label}
          autoFocus={mode === 'edited'}
          onClick={() => setMode('edit')}
        >
          <Pencil aria-hidden />
        </Button>
      )}
    </div>
  );
}
