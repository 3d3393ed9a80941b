import { deployNow } from '../../src/core/actions/deployments.ts';
import { deploymentsApi, type Deployment } from '../../src/core/api/deployments.ts';
import { jobsApi, type JobWithLog } from '../../src/core/api/jobs.ts';
import type { Site } from '../../src/core/api/sites.ts';
import { deploymentsView, gitView } from '../../src/core/views/git.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import type { Binding } from '../keys/keyboard.ts';
import { textLines } from '../kit/ValueList.tsx';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { listScreen } from '../screens/ListScreen.tsx';
import type { Screen, Shell } from '../shell.ts';
import { startGitWizard } from '../wizards/GitWizard.tsx';
import { aspectScreen } from './site-tools.ts';

type Logged = Deployment & Partial<Pick<JobWithLog, 'log'>>;

function deploymentScreen(row: Deployment): Screen {
  return detailScreen<Logged>({
    view: deploymentsView,
    row,
    async load(client) {
      const deployment = await client.call(deploymentsApi.show, {
        siteId: row.environmentId,
        deploymentId: row.id,
      });
      const job =
        deployment.jobId === null
          ? undefined
          : await client.call(jobsApi.show, { jobId: deployment.jobId });
      return { ...deployment, log: job?.log };
    },
    more: ({ log = [] }) => textLines(log.map(({ line }) => line)),
  });
}

function gitKeys(shell: Shell, site: Site): Binding[] {
  const history = {
    view: deploymentsView,
    operation: deploymentsApi.list,
    within: { siteId: site.id },
    enter: deploymentScreen,
  };
  return [
    site.git?.isVerified
      ? { keys: ['p'], label: 'deploy now', run: () => startAction(shell, deployNow, site) }
      : {
          keys: ['n'],
          label: site.git ? 'continue setup' : 'connect repository',
          run: () => startGitWizard(shell, site.id),
        },
    { keys: ['h'], label: 'history', run: () => shell.open(listScreen(history)) },
  ];
}

export function gitScreen(site: Site): Screen {
  return aspectScreen(site, gitView, gitKeys, ({ git }) => git === null);
}
