import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { boltsApi, type Bolt } from '../../src/core/api/bolts.ts';
import { membersApi } from '../../src/core/api/members.ts';
import { sitesApi } from '../../src/core/api/sites.ts';
import { transfersApi } from '../../src/core/api/transfers.ts';
import { greeting } from '../../src/core/rules/dates.ts';
import { splitName } from '../../src/core/rules/names.ts';
import { countOf } from '../../src/core/rules/text.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { boltColumns, boltTexts } from '../../src/core/views/bolt-columns.ts';
import { sitesTable } from '../../src/core/views/site-columns.ts';
import { listNotice } from '../../src/core/views/view.ts';
import { useSession } from '../data/session.ts';
import { useRead } from '../data/use-read.ts';
import { ButtonLink } from '../kit/Button.tsx';
import { EmptyState } from '../kit/EmptyState.tsx';
import { Loaded } from '../kit/Loaded.tsx';
import { Notice } from '../kit/Notice.tsx';
import { Page } from '../kit/Page.tsx';
import { Place } from '../kit/Place.tsx';
import { Section } from '../kit/Section.tsx';
import { Cell } from '../views/Cell.tsx';
import { PlainTable } from '../views/PlainTable.tsx';
import { CreateBoltButton, siteLink } from './bolts/links.tsx';

const NEWEST = { sort: 'date', direction: 'desc', perPage: 6 } as const;

function BoltCard({ bolt }: { readonly bolt: Bolt }): ReactNode {
  const { client } = useSession();
  return (
    <Link
      to={webPaths.bolt(bolt.id)}
      className="block min-w-0 space-y-3 rounded-lg border bg-surface p-4 hover:border-control"
    >
      <span className="flex items-center justify-between gap-2">
        <span className="truncate text-base font-semibold">{bolt.name}</span>
        <Cell column={boltColumns.status} row={bolt} />
      </span>
      <span className="block text-muted">
        {client.asStaff && <span className="block truncate">{bolt.customerName}</span>}
        {bolt.planName} · {countOf(bolt.environments.length, 'site')} · <Place {...bolt} />
      </span>
    </Link>
  );
}

function NewestSites(): ReactNode {
  const query = useRead(sitesApi.list, NEWEST);
  if (query.data?.rows.length === 0) return null;
  return (
    <Section title="Newest sites">
      <Loaded query={query}>
        {({ rows }) => <PlainTable view={sitesTable} rows={rows} linkTo={siteLink} />}
      </Loaded>
    </Section>
  );
}

function Waiting(): ReactNode {
  const invited = useRead(membersApi.invitations, {}).data?.meta.total;
  const offered = useRead(transfersApi.list, {}).data?.rows.some(
    ({ status, token }) => status === 'pending' && token,
  );
  const text = offered
    ? 'A Bolt is being handed over to you.'
    : invited
      ? `You have ${countOf(invited, 'invitation')}.`
      : null;
  return <Notice action={<ButtonLink to={webPaths.invitations}>Answer</ButtonLink>}>{text}</Notice>;
}

export function Dashboard(): ReactNode {
  const {
    user,
    client: { asStaff },
  } = useSession();
  const [hour] = useState(() => new Date().getHours());
  const bolts = useRead(boltsApi.list, NEWEST);

  const title = `${greeting(hour)}, ${splitName(user.account_name).first}`;
  return (
    <Page
      title={title}
      purpose={
        asStaff ? 'The newest Bolts and sites of all customers.' : 'Your newest Bolts and sites.'
      }
      action={Boolean(bolts.data?.rows.length) && <CreateBoltButton />}
    >
      <Waiting />
      <Loaded query={bolts}>
        {({ rows, meta }) =>
          rows.length === 0 ? (
            <EmptyState text={boltTexts.empty} action={<CreateBoltButton />} />
          ) : (
            <>
              <Notice>{listNotice(boltTexts, rows)}</Notice>
              <Section
                title="Bolts"
                aside={
                  meta.total > rows.length && (
                    <Link to={webPaths.bolts} className="link">{`See all ${meta.total}`}</Link>
                  )
                }
              >
                <div className="grid gap-3 sm:grid-cols-2 xl:grid-cols-3">
                  {rows.map((bolt) => (
                    <BoltCard key={bolt.id} bolt={bolt} />
                  ))}
                </div>
              </Section>
              <NewestSites />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
