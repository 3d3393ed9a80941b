import type { ReactNode } from 'react';
import { Navigate, useParams } from 'react-router';
import { asId } from '../../../src/core/actions/find.ts';
import {
  sendKeptMail,
  sendTestMail,
  siteMailSubject,
} from '../../../src/core/actions/site-mail.ts';
import { hasStatus } from '../../../src/core/api/errors.ts';
import { siteMailApi } from '../../../src/core/api/site-mail.ts';
import { mailNotice, whyUnsendable } from '../../../src/core/rules/site-mail.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { siteMailView, whyNoText } from '../../../src/core/views/site-mail.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { useRead } from '../../data/use-read.ts';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { ListPage } from '../../views/List.tsx';
import { ViewDetails } from '../../views/ViewDetails.tsx';

export function SiteMailList(): ReactNode {
  const site = useSite();
  return (
    <ListPage
      live
      view={siteMailView}
      operation={siteMailApi.list}
      within={{ siteId: site.id }}
      linkTo={({ id }) => webPaths.siteMailItem(site.boltId, site.id, id)}
      action={<ActionButton look="primary" action={sendTestMail} row={site} />}
    >
      <Notice>{site.onHold && site.state === 'production' ? null : mailNotice(site)}</Notice>
    </ListPage>
  );
}

/** The text is the site's, so it is shown as text: an HTML mail is not drawn, and loads nothing. */
export function SiteMailPage(): ReactNode {
  const site = useSite();
  const mailId = asId(useParams().mailId ?? '');
  const query = useRead(
    siteMailApi.show,
    { siteId: site.id, mailId: mailId ?? 0 },
    { enabled: mailId !== undefined },
  );
  if (mailId === undefined || hasStatus(query.error, 404))
    return <Navigate to={webPaths.siteMail(site.boltId, site.id)} replace />;
  return (
    <Loaded query={query}>
      {(mail) => (
        <Page
          title={siteMailSubject.nameOf(mail)}
          purpose={`A mail from ${site.title}.`}
          action={
            site.mailRoute === 'relay' &&
            !whyUnsendable(mail) && <ActionButton look="primary" action={sendKeptMail} row={mail} />
          }
        >
          <Notice tone={mail.status === 'pending' ? 'busy' : 'bad'}>{mail.error}</Notice>
          <Card title="Details">
            <ViewDetails view={siteMailView} row={mail} />
          </Card>
          <Card title="Text" description={mail.text === undefined && whyNoText(mail)}>
            {mail.text && <p className="whitespace-pre-wrap wrap-anywhere">{mail.text}</p>}
          </Card>
        </Page>
      )}
    </Loaded>
  );
}
