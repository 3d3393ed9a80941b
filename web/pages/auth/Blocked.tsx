import type { ReactNode } from 'react';
import { Navigate, NavigationType, useLocation, useNavigationType } from 'react-router';
import { ERROR_CODES } from '../../../src/core/api/errors.ts';
import { objectOf } from '../../../src/core/client/envelope.ts';
import { BLOCKED_TEXTS, OWNER_LOCKED } from '../../../src/core/client/error-text.ts';
import { guardRoute } from '../../../src/core/rules/navigation.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { logOut, useBrand, useVisitor } from '../../data/session.ts';
import { Button, ButtonLink } from '../../kit/Button.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { MinimalLayout } from '../../layouts/MinimalLayout.tsx';

/** Outside the guard: a locked account may not even be told who it is. */
export function Blocked(): ReactNode {
  const query = useVisitor();
  const supportUrl = useBrand()?.supportUrl;
  const { code, message } = objectOf(useLocation().state);
  // The browser keeps the refusal across a reload, by which time the block may have ended.
  const isJustRefused = useNavigationType() !== NavigationType.Pop && code !== undefined;
  const isFree = !isJustRefused && query?.data && guardRoute({}, query.data) === 'allow';
  if (!query || isFree) return <Navigate to={webPaths.landing} replace />;
  const isOwn = message !== OWNER_LOCKED;
  const unpaid = code === ERROR_CODES.unpaidInvoices || Boolean(query.data?.unpaid_invoices);
  return (
    <MinimalLayout title={isOwn ? 'Your account is blocked' : 'This Bolt is locked'}>
      {' '}
      <p>
        {isOwn
          ? BLOCKED_TEXTS[unpaid ? ERROR_CODES.unpaidInvoices : ERROR_CODES.userBlocked]
          : OWNER_LOCKED}
      </p>{' '}
      <ButtonRow>
        {!isOwn && <ButtonLink to={webPaths.bolts}>Your Bolts</ButtonLink>}
        <Button onClick={logOut}>Log out</Button>
        {supportUrl && (
          <ButtonLink look={unpaid ? 'plain' : 'primary'} to={supportUrl}>
            Contact support
          </ButtonLink>
        )}
        {unpaid && (
          <ButtonLink look="primary" to={`${webPaths.invoices}?show=overdue`}>
            Pay now
          </ButtonLink>
        )}
      </ButtonRow>
    </MinimalLayout>
  );
}
