import { DAY } from '../core/rules/dates.ts';
import { forgetOldAudit } from './audit/record.ts';
import { retireInternalCertificates } from './certificates/internal.ts';
import { leaseTime } from './db/leases.ts';
import { refreshStatistics } from './db/open.ts';
import { compactSearchTables } from './db/search.ts';
import { syncInternalDomains } from './domains/queries.ts';
import { forgetOldFlagged } from './firewall/record.ts';
import { forgetDetections } from './malware/detections.ts';
import { timestamp, type Services } from './services.ts';
import { forgetOldMails } from './site-mail/queries.ts';
import { forgetOldFigures } from './statistics/record.ts';
import { forgetOldVulnerabilities } from './vulnerabilities/queries.ts';

const HISTORY_KEPT = 90 * DAY;

export async function keepHouse(services: Services): Promise<void> {
  const { db, settings } = services;
  await refreshStatistics(db, settings.database);
  const now = timestamp(services);
  // An expired API token stays listed until its owner revokes it.
  await db
    .deleteFrom('credentials')
    .where('kind', '!=', 'token')
    .where('expires_at', '<', now)
    .execute();
  await db.deleteFrom('rate_limits').where('resets_at', '<', now).execute();
  // An expired sign-up can have its link sent again for a week.
  await db
    .deleteFrom('signups')
    .where('expires_at', '<', timestamp(services, -7 * DAY))
    .execute();
  await db.deleteFrom('leases').where('expires_at', '<', leaseTime(services)).execute();
  await db
    .deleteFrom('jobs')
    .where('finished_at', '<', timestamp(services, -HISTORY_KEPT))
    .execute();
  await db
    .deleteFrom('mails')
    .where('created_at', '<', timestamp(services, -HISTORY_KEPT))
    .execute();
  await db.deleteFrom('edge_blocks').where('expires_at', '<', now).execute();
  await db
    .deleteFrom('alerts')
    .where('resolved_at', '<', timestamp(services, -HISTORY_KEPT))
    .execute();
  await forgetOldAudit(services);
  await forgetOldFlagged(services);
  await forgetDetections(db, timestamp(services, -HISTORY_KEPT));
  await forgetOldMails(services);
  await forgetOldFigures(services);
  await forgetOldVulnerabilities(services);
  await syncInternalDomains(services);
  await retireInternalCertificates(services);
  await compactSearchTables(db);
}
