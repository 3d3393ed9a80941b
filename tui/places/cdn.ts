import { orderFacts } from '../../src/core/actions/cdn.ts';
import { cdnApi, type CdnOrder } from '../../src/core/api/cdn.ts';
import { ordersView } from '../../src/core/views/cdn.ts';
import type { Binding } from '../keys/keyboard.ts';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { listScreen } from '../screens/ListScreen.tsx';
import type { Screen, Shell } from '../shell.ts';
import { startCdnWizard } from '../wizards/CdnWizard.tsx';
import { payKeys } from './moves.ts';

function orderKeys(shell: Shell, order: CdnOrder): Binding[] {
  const run = (): void => startCdnWizard(shell, order.entries[0]?.domainId);
  return order.success
    ? []
    : [...payKeys(shell, order), { keys: ['w'], label: 'continue setup', run }];
}

export function ordersScreen(): Screen {
  return listScreen({
    view: ordersView,
    operation: cdnApi.list,
    create: (shell) => () => startCdnWizard(shell),
    keys: orderKeys,
    enter: (row) =>
      detailScreen<CdnOrder>({
        view: ordersView,
        row,
        load: (client) => client.call(cdnApi.show, { orderId: row.id }),
        more: orderFacts,
        keys: orderKeys,
      }),
  });
}
