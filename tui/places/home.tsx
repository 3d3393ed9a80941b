import { alertsApi, type Alert } from '../../src/core/api/alerts.ts';
import { certificatesApi } from '../../src/core/api/certificates.ts';
import { jobsApi } from '../../src/core/api/jobs.ts';
import { sitesApi } from '../../src/core/api/sites.ts';
import type { Client } from '../../src/core/client/client.ts';
import { capitalize } from '../../src/core/rules/text.ts';
import { ALERT_WORDS, alertsView } from '../../src/core/views/alerts.ts';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { HOME_HEADER_HEIGHT, HomeHeader } from '../screens/HomeHeader.tsx';
import { listScreen, type Reload } from '../screens/ListScreen.tsx';
import type { Screen } from '../shell.ts';
import { backupsScreen, siteBackupsScreen } from './backups.ts';
import { screenOfCustomer } from './customers.ts';
import { certificateScreen } from './domains.ts';
import { jobScreen, siteScreen } from './hosting.ts';
import { malwareScreen } from './malware.ts';
import { opens } from './moves.ts';
import { screenOfServer, serversScreen } from './servers.ts';
import { feedScreen } from './vulnerabilities.ts';

async function subjectScreen({ kind, subjectId: id }: Alert, client: Client): Promise<Screen> {
  switch (kind) {
    case 'server_down':
    case 'sites_lost':
    case 'low_disk':
    case 'version_mismatch':
      return screenOfServer(client, id);
    case 'site_down':
      return siteScreen(await client.call(sitesApi.show, { siteId: id }));
    case 'backup_failed':
    case 'backup_overdue':
      // The platform's own has no site.
      return id === 0
        ? backupsScreen()
        : siteBackupsScreen(await client.call(sitesApi.show, { siteId: id }));
    case 'malware':
      // One about the operator's rules has no site.
      return id === 0 ? serversScreen() : malwareScreen(client, id);
    case 'vulnerability_feed':
      return feedScreen(client);
    case 'job_failed':
      return jobScreen(await client.call(jobsApi.show, { jobId: id }));
    case 'certificate_expiring':
      return certificateScreen(await client.call(certificatesApi.show, { certificateId: id }));
    case 'account_waiting':
    case 'lockdown':
      return screenOfCustomer(client, id);
  }
}

/** An alert's text is too long for a title, so that names its kind. */
function alertScreen(row: Alert, load: Reload<Alert>): Screen {
  const title = { label: 'Kind', text: ({ kind }: Alert) => capitalize(ALERT_WORDS[kind].word) };
  return detailScreen({ view: { ...alertsView, columns: [title] }, row, load });
}

/** Where staff start. */
export function homeScreen(): Screen {
  return listScreen({
    view: alertsView,
    operation: alertsApi.list,
    header: { body: <HomeHeader />, height: HOME_HEADER_HEIGHT },
    enter: subjectScreen,
    keys: (shell, row, load) => [opens(shell, 'i', 'info', () => alertScreen(row, load))],
  });
}
