import type { Site } from '../../src/core/api/sites.ts';
import {
  vulnerabilitiesApi,
  type ProtectionStatus,
  type Vulnerability,
  type VulnerabilityFeed,
} from '../../src/core/api/vulnerabilities.ts';
import type { Client } from '../../src/core/client/client.ts';
import { protectionText } from '../../src/core/rules/vulnerabilities.ts';
import type { View } from '../../src/core/views/view.ts';
import {
  componentsView,
  componentUpdatesView,
  feedView,
  feedWarning,
  protectionView,
  siteVulnerabilitiesView,
  sourceFacts,
  vulnerabilitiesView,
  vulnerabilityHistoryView,
} from '../../src/core/views/vulnerabilities.ts';
import type { Binding } from '../keys/keyboard.ts';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { listScreen } from '../screens/ListScreen.tsx';
import type { Screen, Shell } from '../shell.ts';
import { opens, openWhenLoaded } from './moves.ts';

function vulnerabilityScreen(row: Vulnerability): Screen {
  return detailScreen<Vulnerability>({
    view: vulnerabilitiesView,
    row,
    load: (client) =>
      client.call(vulnerabilitiesApi.show, { siteId: row.environmentId, vulnerabilityId: row.id }),
    more: sourceFacts,
  });
}

function protectionKeys(shell: Shell, status: ProtectionStatus): Binding[] {
  const within = { siteId: status.id };
  // An empty list may only mean that nothing was checked.
  const explained = <Row>(view: View<Row>): View<Row> => ({
    ...view,
    empty: status.state === 'vulnerable' ? view.empty : protectionText(status, Date.now()),
    sharedNotice: () => feedWarning(status.feed),
  });
  const findings = { within, enter: vulnerabilityScreen };
  return [
    opens(shell, 'O', 'open ones', () =>
      listScreen(
        {
          ...findings,
          view: explained(siteVulnerabilitiesView),
          operation: vulnerabilitiesApi.list,
        },
        'Open',
      ),
    ),
    opens(shell, 'H', 'history', () =>
      listScreen({
        ...findings,
        view: explained(vulnerabilityHistoryView),
        operation: vulnerabilitiesApi.history,
      }),
    ),
    opens(shell, 'C', 'components', () =>
      listScreen({
        within,
        view: explained(componentsView),
        operation: vulnerabilitiesApi.components,
      }),
    ),
    opens(shell, 'U', 'updates', () =>
      listScreen({ within, view: componentUpdatesView, operation: vulnerabilitiesApi.updates }),
    ),
  ];
}

function statusScreen(row: ProtectionStatus): Screen {
  return detailScreen({
    view: protectionView,
    row,
    aspect: vulnerabilitiesView.title,
    load: (client) => client.call(vulnerabilitiesApi.status, { siteId: row.id }),
    more: ({ feed }) => sourceFacts(feed),
    keys: protectionKeys,
  });
}

export function vulnerabilitiesKey(shell: Shell, site: Site): Binding {
  const load = async (): Promise<Screen> =>
    statusScreen(await shell.client.call(vulnerabilitiesApi.status, { siteId: site.id }));
  return { keys: ['V'], label: 'vulnerabilities', run: () => openWhenLoaded(shell, load()) };
}

export function protectedSitesScreen(): Screen {
  return listScreen({
    view: protectionView,
    operation: vulnerabilitiesApi.sites,
    enter: (row) => ({ ...statusScreen(row), crumb: protectionView.columns[0].text(row) }),
    keys: protectionKeys,
  });
}

export async function feedScreen(client: Client): Promise<Screen> {
  const load = (): Promise<VulnerabilityFeed> => client.call(vulnerabilitiesApi.feed, {});
  return detailScreen({
    view: feedView,
    row: await load(),
    load,
    more: sourceFacts,
    aspect: feedView.title,
  });
}
