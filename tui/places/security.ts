import type { Action, Identified } from '../../src/core/actions/action.ts';
import { addExemptPath, blockIpOnSite, lookUpVisitor } from '../../src/core/actions/protections.ts';
import { disableScanner, enableScanner } from '../../src/core/actions/security.ts';
import { protectionsApi } from '../../src/core/api/protections.ts';
import type { Site } from '../../src/core/api/sites.ts';
import type { ListOperation } from '../../src/core/client/paging.ts';
import {
  countryListsView,
  exemptPathsView,
  modulesView,
  siteIpBlocksView,
} from '../../src/core/views/protections.ts';
import { sitesView } from '../../src/core/views/sites.ts';
import type { View } from '../../src/core/views/view.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import type { Binding } from '../keys/keyboard.ts';
import { listScreen } from '../screens/ListScreen.tsx';
import type { Screen, Shell } from '../shell.ts';
import { firewallScreen } from './firewall.ts';
import { malwareKey } from './malware.ts';
import { securityAddonsScreen } from './security-addons.ts';
import { vulnerabilitiesKey } from './vulnerabilities.ts';

import { opens } from './moves.ts';
import { aspectScreen } from './site-tools.ts';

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
    opens(shell, 'F', 'firewall', () => firewallScreen(site.id)),
    malwareKey(shell, site.id),
    opens(shell, 'A', 'add-ons', () => securityAddonsScreen(site)),
    vulnerabilitiesKey(shell, site),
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

export function securityScreen(site: Site): Screen {
  return aspectScreen(
    site,
    {
      ...sitesView,
      title: 'Security',
      details: [],
      actions: [lookUpVisitor, enableScanner, disableScanner],
    },
    securityKeys,
  );
}
