// One platform and one browser serve all of these subjects.
import { useBrowser } from '../support/browser.ts';
import { recorded } from '../support/processes.ts';
import { asAdmin, useReceiver } from '../support/staff.ts';
import { usePlatform } from '../support/use-platform.ts';
import { visit } from '../support/visit.ts';
import { testActing } from './staff/acting.ts';
import { testEdge } from './staff/edge.ts';
import { testLockdowns } from './staff/lockdowns.ts';
import { testStaffRoutes } from './staff/routes.ts';
import { testServers } from './staff/servers.ts';
import { testSiteTools } from './staff/sites.ts';

const platform = usePlatform({
  PANEL_PROBE_SECONDS: '1',
  PANEL_ALERT_SECONDS: '1',
  PANEL_PROXIES: '127.0.9.0/24',
});
const newPage = useBrowser();
const other = useReceiver();
const call = asAdmin(platform);

const hasPhp = ({ id }) =>
  Object.keys(recorded(platform.data)).some((name) => name.startsWith(`php-${id}-`));
const statusOf = async ({ internalUrl }, options) => (await visit(internalUrl, options)).status;

const world = { platform, newPage, other, call, hasPhp, statusOf };

testLockdowns(world);
testEdge(world);
testServers(world);
testSiteTools(world);
testActing(world);
testStaffRoutes(world);
