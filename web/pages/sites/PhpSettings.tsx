import type { ReactNode } from 'react';
import type { Action } from '../../../src/core/actions/action.ts';
import { blockedReason } from '../../../src/core/actions/form.ts';
import {
  disableExtensions,
  enableExtensions,
  reloadSite,
  resetOpcache,
  setErrorLog,
  setPhpMemory,
  setPhpVersion,
  setPhpWorkers,
  setUploadLimit,
} from '../../../src/core/actions/php.ts';
import { setTimeZone } from '../../../src/core/actions/sites.ts';
import { phpApi } from '../../../src/core/api/php.ts';
import type { Site } from '../../../src/core/api/sites.ts';
import { extensionsView, phpView } from '../../../src/core/views/speed.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ActionForm } from '../../actions/ActionForm.tsx';
import { usePerform } from '../../actions/use-perform.tsx';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { FieldControl } from '../../forms/FieldControl.tsx';
import { Button } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { useSite } from '../../layouts/scopes.tsx';

function Extensions({ site }: { readonly site: Site }): ReactNode {
  const query = useRead(phpApi.available, { siteId: site.id });
  const { busy, perform } = usePerform();
  const disabled = busy || blockedReason(enableExtensions, site) !== undefined;
  const turn = (names: string, on: boolean): void => {
    const action = on
      ? { ...enableExtensions, fixed: { enableExtensions: names } }
      : { ...disableExtensions, fixed: { disableExtensions: names } };
    void perform({ action: { ...action, fields: [] }, row: site });
  };
  const buttons = (
    <ButtonRow>
      <Button disabled={disabled} onClick={() => turn('all', true)}>
        Enable all
      </Button>
      <Button disabled={disabled} onClick={() => turn('all', false)}>
        Disable all
      </Button>
    </ButtonRow>
  );
  return (
    <Card
      title={extensionsView.title}
      description={`${extensionsView.purpose} "All" leaves out ast, grpc, ioncube and ftp.`}
      aside={buttons}
    >
      <Loaded query={query}>
        {({ phpExtensions }) =>
          phpExtensions.length === 0 ? (
            <p className="text-muted">{extensionsView.empty}</p>
          ) : (
            <fieldset
              disabled={disabled}
              aria-label={extensionsView.title}
              className="grid grid-cols-[repeat(auto-fill,minmax(8rem,1fr))] gap-3"
            >
              {phpExtensions.map(({ name, enabled }) => (
                <FieldControl
                  key={name}
                  field={{ name, label: name, kind: 'switch' }}
                  value={enabled}
                  onChange={(on) => turn(name, on === true)}
                />
              ))}
            </fieldset>
          )
        }
      </Loaded>
    </Card>
  );
}

export function PhpSettings(): ReactNode {
  const site = useSite();
  const { client } = useSession();
  const form = (title: string, action: Action<Site>): ReactNode => (
    <Card title={title}>
      <ActionForm
        action={action}
        row={site}
        live
        columns={action.fields.length > 3 ? 3 : undefined}
      />
    </Card>
  );
  const buttons = (
    <ButtonRow>
      <ActionButton action={resetOpcache} row={site} />
      <ActionButton action={reloadSite} row={site} />
    </ButtonRow>
  );
  return (
    <Page title={phpView.title} purpose={phpView.purpose} action={buttons}>
      <Notice>{site.notice}</Notice>
      {form('Version', setPhpVersion)}
      {form('Memory', setPhpMemory)}
      <div className="grid gap-4 lg:grid-cols-2">
        {form('Uploads', setUploadLimit)}
        {form('Time', setTimeZone)}
      </div>
      <Extensions site={site} />
      {client.asStaff && form('Error log', setErrorLog)}
      {client.asStaff && form('Workers', setPhpWorkers)}
    </Page>
  );
}
