import {
  firewallApi,
  type DomainSecurity,
  type FirewallEvent,
} from '../../src/core/api/firewall.ts';
import {
  domainSecurityView,
  firewallEventsView,
  firewallExceptionsView,
  ruleFacts,
} from '../../src/core/views/firewall.ts';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { firewallHistoryScreen } from '../screens/FirewallHistoryScreen.tsx';
import { listScreen } from '../screens/ListScreen.tsx';
import type { Screen } from '../shell.ts';
import { opens } from './moves.ts';

function eventsScreen(within: { siteId: number; domain?: string }): Screen {
  return listScreen<FirewallEvent>({
    view: firewallEventsView,
    operation: firewallApi.events,
    within,
    enter: (row) =>
      detailScreen({
        view: firewallEventsView,
        row,
        more: ruleFacts,
        load: (client) =>
          client.call(firewallApi.event, { siteId: within.siteId, eventId: row.id }),
      }),
  });
}

export function firewallScreen(siteId: number): Screen {
  return listScreen<DomainSecurity>({
    view: domainSecurityView,
    operation: firewallApi.domains,
    within: { siteId },
    enter: ({ domain }) => ({ ...eventsScreen({ siteId, domain }), crumb: domain }),
    keys: (shell, row) => [opens(shell, 'H', 'history', () => firewallHistoryScreen(row))],
    ownKeys: (shell) => [
      opens(shell, 'E', 'all events', () => eventsScreen({ siteId })),
      opens(shell, 'X', 'exceptions', () =>
        listScreen({
          view: firewallExceptionsView,
          operation: firewallApi.exceptions,
          within: { siteId },
        }),
      ),
    ],
  });
}
