import type { Action, Identified } from '../../src/core/actions/action.ts';
import { addExemptPath, blockIpOnSite, lookUpVisitor } from '../../src/core/actions/protections.ts';
import { disableScanner, enableScanner } from '../../src/core/actions/security.ts';
import { protectionsApi } from '../../src/core/api/protections.ts';
import { sitesApi, type Site } from '../../src/core/api/sites.ts';
import { standingsApi, type SiteStanding } from '../../src/core/api/standings.ts';
import type { ListOperation } from '../../src/core/client/paging.ts';
import {
  countryListsView,
  exemptPathsView,
  modulesView,
  siteIpBlocksView,
} from '../../src/core/views/protections.ts';
import { sitesView } from '../../src/core/views/sites.ts';
import { checkLine, CHECKS, standingsView } from '../../src/core/views/standings.ts';
import type { View } from '../../src/core/views/view.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import type { Binding } from '../keys/keyboard.ts';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { listScreen } from '../screens/ListScreen.tsx';
import type { Screen, Shell } from '../shell.ts';
import { firewallScreen } from './firewall.ts';
import { malwareKey } from './malware.ts';
import { opens } from './moves.ts';
import { securityAddonsScreen } from './security-addons.ts';
import { vulnerabilitiesKey } from './vulnerabilities.ts';

function listOf<Row extends Identified>(
  site: Site,
  view: View<Row>,
  operation: ListOperation<Row>,
  adding?: Action<Site>,
): Screen {
  const create = adding && ((shell: Shell) => () => startAction(shell, adding, site));
  return listScreen({ view, operation, within: { siteId: site.id }, create });
}

function securityKeys(shell: Shell, site: Site): Binding[] {
  return [
    opens(shell, 'A', 'add-ons', () => securityAddonsScreen(site)),
    malwareKey(shell, site.id),
    vulnerabilitiesKey(shell, site),
    opens(shell, 'F', 'firewall', () => firewallScreen(site.id)),
    opens(shell, 'I', 'IP blocks', () =>
      listOf(site, siteIpBlocksView, protectionsApi.listIps, blockIpOnSite),
    ),
    opens(shell, 'C', 'countries', () =>
      listOf(site, countryListsView, protectionsApi.listCountries),
    ),
    opens(shell, 'E', 'exempt paths', () =>
      listOf(site, exemptPathsView, protectionsApi.listPaths, addExemptPath),
    ),
    opens(shell, 'P', 'modules', () => listOf(site, modulesView, protectionsApi.listModules)),
  ];
}

/** Each line names the keys that lead to it. */
const KEYS: Record<string, string> = {
  Malware: 'M',
  Vulnerabilities: 'V',
  Firewall: 'F',
  Modules: 'P',
  'Block lists': 'I C E',
};

export function securityScreen(site: Site): Screen {
  return detailScreen<Site & { standing?: SiteStanding }>({
    view: { ...sitesView, details: [], actions: [lookUpVisitor, enableScanner, disableScanner] },
    row: site,
    aspect: standingsView.title,
    load: async (client) => ({
      ...site,
      standing: await client.call(standingsApi.show, { siteId: site.id }),
    }),
    more: ({ standing }) =>
      standing
        ? CHECKS.map((check) => ({
            label: `${check.label} (${KEYS[check.label]})`,
            value: checkLine(check, standing),
            tone: check.tone?.(standing),
          }))
        : [],
    keys: securityKeys,
  });
}

export function standingsScreen(): Screen {
  return listScreen<SiteStanding>({
    view: standingsView,
    operation: standingsApi.list,
    enter: async ({ id: siteId, title }, client) => ({
      ...securityScreen(await client.call(sitesApi.show, { siteId })),
      crumb: title,
    }),
  });
}
