import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { createSite } from '../../../src/core/actions/sites.ts';
import type { Site } from '../../../src/core/api/sites.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { FormPanel, Page } from '../../kit/Page.tsx';
import { useBolt } from '../../layouts/scopes.tsx';

export function CreateSite(): ReactNode {
  const bolt = useBolt();
  const navigate = useNavigate();
  const leave = (site?: unknown): void =>
    void navigate(site ? webPaths.site(bolt.id, (site as Site).id) : webPaths.sites(bolt.id), {
      replace: true,
    });
  return (
    <Page
      title={createSite.label}
      purpose={`Add a site to ${bolt.name}. It gets an address of its own at once.`}
    >
      <FormPanel>
        <ActionForm action={createSite} row={bolt} onDone={leave} onCancel={() => leave()} />
      </FormPanel>
    </Page>
  );
}
