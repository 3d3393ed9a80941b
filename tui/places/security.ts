import { disableScanner, enableScanner } from '../../src/core/actions/security.ts';
import type { Site } from '../../src/core/api/sites.ts';
import { sitesView } from '../../src/core/views/sites.ts';
import type { Binding } from '../keys/keyboard.ts';
import type { Screen, Shell } from '../shell.ts';
import { domainsScreen } from './domains.ts';
import { malwareKey } from './malware.ts';
import { opens } from './moves.ts';
import { aspectScreen } from './site-tools.ts';

function securityKeys(shell: Shell, site: Site): Binding[] {
  return [
    malwareKey(shell, site.id),
    opens(shell, 'D', 'add-ons by domain', () => domainsScreen(site.id)),
  ];
}

export function securityScreen(site: Site): Screen {
  return aspectScreen(
    site,
    { ...sitesView, title: 'Security', details: [], actions: [enableScanner, disableScanner] },
    securityKeys,
  );
}
