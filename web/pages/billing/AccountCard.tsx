import type { ReactNode } from 'react';
import { openPortal } from '../../../src/core/actions/invoices.ts';
import { invoicesApi } from '../../../src/core/api/invoices.ts';
import { MAX_PAGE_SIZE } from '../../../src/core/rules/pagination.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { billingAccountView } from '../../../src/core/views/invoices.ts';
import { ActionButtons } from '../../actions/ActionButtons.tsx';
import { whyBlocked } from '../../actions/why-blocked.ts';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { Button, ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { ColumnRow } from '../../views/Cell.tsx';
import { usePopup } from './use-popup.tsx';

function PortalButton(): ReactNode {
  const { client } = useSession();
  const popup = usePopup(async () => (await client.call(invoicesApi.portal, {})).url);
  return (
    <>
      {popup.notice}
      <ButtonRow>
        <Button busy={popup.busy} onClick={popup.open}>
          {openPortal.label}
        </Button>
      </ButtonRow>
    </>
  );
}

/** Leads to the invoice that has been due for longest. */
function PayButton(): ReactNode {
  const rows =
    useRead(invoicesApi.list, { show: 'unpaid', perPage: MAX_PAGE_SIZE }).data?.rows ?? [];
  const [next] = rows.toSorted((one, other) => one.id - other.id);
  return (
    next && (
      <ButtonLink look="primary" to={webPaths.invoice(next.id)}>
        Pay now
      </ButtonLink>
    )
  );
}

/** The visitor's own account, unless staff name another. */
export function AccountCard({ customerId }: { readonly customerId?: number }): ReactNode {
  const query = useRead(invoicesApi.account, { customerId });
  return (
    <Card title="Billing account" aside={!customerId && <PayButton />}>
      <Loaded query={query}>
        {(account) => (
          <>
            <ColumnRow
              columns={billingAccountView.details ?? billingAccountView.columns}
              row={account}
            />
            {customerId ? (
              <ActionButtons view={billingAccountView} row={account} />
            ) : (
              account.hasPortal && !whyBlocked(openPortal, undefined) && <PortalButton />
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}
