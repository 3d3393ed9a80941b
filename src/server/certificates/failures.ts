import { DAY, HOUR } from '../../core/rules/dates.ts';
import { messageOf, printable } from '../../core/rules/text.ts';
import type { RowOf } from '../db/schema.ts';
import { timestamp, type Services } from '../services.ts';
import { AuthorityAwayError } from './issuers.ts';
import { tellOfFailure } from './letters.ts';
import { updateCertificate, type CertificateRecord } from './queries.ts';

export type OrderStep = NonNullable<RowOf<'certificates'>['failed_at_step']>;

/** From an hour up to a day. Let's Encrypt allows a name five failed validations an hour. */
export function backoff(failures: number): number {
  return Math.min(HOUR * 2 ** failures, DAY);
}

/** Keeps the reason, plans the next try, and mails the owner: at the first failure, and then daily. */
export async function recordFailure(
  services: Services,
  certificate: CertificateRecord,
  step: OrderStep,
  error: unknown,
): Promise<void> {
  const { id, failures, bundle } = certificate;
  const asked = error instanceof AuthorityAwayError ? error.pause : 0;
  const acme_order = error instanceof AuthorityAwayError ? certificate.acme_order : null;
  const failure = printable(messageOf(error)).slice(0, 1000);
  await services.db.transaction().execute(async (db) => {
    await updateCertificate(db, id, {
      failure,
      failed_at_step: step,
      failures: failures + 1,
      acme_order,
      held_until: asked ? timestamp(services, asked) : null,
      due_at:
        (bundle ?? acme_order) ? timestamp(services, Math.max(asked, backoff(failures))) : null,
    });
    if (failures === 0 || backoff(failures) === DAY)
      await tellOfFailure({ ...services, db }, { ...certificate, acme_order }, failure);
  });
}
