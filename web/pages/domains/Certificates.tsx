import type { ReactNode } from 'react';
import { completeDnsChallenge } from '../../../src/core/actions/certificates.ts';
import { certificatesApi, type Certificate } from '../../../src/core/api/certificates.ts';
import { challengeRecords } from '../../../src/core/rules/certificates.ts';
import { certificateColumns, certificatesView } from '../../../src/core/views/certificates.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { Cell, ColumnRow } from '../../views/Cell.tsx';
import { ListPage } from '../../views/List.tsx';
import { RowMenu } from '../../views/Table.tsx';
import { CheckoutPanel } from '../billing/CheckoutPanel.tsx';
import { DnsRecords } from './DnsRecords.tsx';
import { Failure } from './Failure.tsx';

const { names, type, status, expires, autoRenew, linked } = certificateColumns;

interface SummaryProps {
  readonly certificate: Certificate;
  /** The button at its side. */
  readonly aside?: ReactNode;
  readonly children?: ReactNode;
}

export function CertificateSummary({ certificate, aside, children }: SummaryProps): ReactNode {
  return (
    <div
      role="group"
      aria-label={`Certificate for ${certificate.domain}`}
      className="space-y-3 rounded-lg border bg-surface p-4"
    >
      <div className="flex items-center gap-3">
        <p className="flex min-w-0 flex-1 flex-wrap items-center gap-2">
          <span className="text-base font-semibold wrap-anywhere">{names.text(certificate)}</span>
          <Cell column={status} row={certificate} />
        </p>
        {aside}
      </div>
      <ColumnRow columns={[type, expires, autoRenew, linked]} row={certificate} />
      {children}
    </div>
  );
}

export function CertificateCard({ row }: { readonly row: Certificate }): ReactNode {
  const records = challengeRecords(row);
  const notice = certificatesView.notice?.(row);
  return (
    <CertificateSummary certificate={row} aside={<RowMenu view={certificatesView} row={row} />}>
      {row.checkoutId ? (
        <CheckoutPanel invoiceId={row.checkoutId} />
      ) : records.length > 0 ? (
        <Notice>{notice}</Notice>
      ) : (
        <Failure text={notice} />
      )}
      <DnsRecords records={records} />
      {records.length > 0 && (
        <ButtonRow>
          <ActionButton look="primary" action={completeDnsChallenge} row={row} />
        </ButtonRow>
      )}
    </CertificateSummary>
  );
}

/** Each card carries its own notice. */
const view = { ...certificatesView, sharedNotice: () => null };

export function SiteCertificates(): ReactNode {
  return (
    <ListPage
      view={view}
      operation={certificatesApi.list}
      within={{ siteId: useSite().id }}
      Card={CertificateCard}
    />
  );
}
