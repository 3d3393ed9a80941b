import type { Action } from './action.ts';

/** By an action's id, or by that of an operation for all of its actions. */
export const FAILURE_TITLES: Readonly<Partial<Record<string, string>>> = {
  'cache.setMode': 'Could not change the cache settings.',
  'cache.devMode': 'Could not switch dev mode.',
  'cache.purge': 'Could not purge the cache.',
  'certificates.import': 'Could not add certificate.',
  'cron.delete': 'Could not delete the cronjob.',
  'cronjobs.update': 'Could not update the cronjob.',
  'databases.disconnect': 'Could not disconnect the database.',
  'deployments.fromGit': 'Could not deploy the git repository.',
  'git.disconnect': 'Could not delete the git repository.',
  'git.update': 'Could not update the git repository.',
  'sites.update': 'Could not update the site.',
  'ssh.deleteKey': 'Could not delete the SSH key.',
};

/** What stands before the server's reason, which alone may not say what was tried. */
export function failureTitle({ id, operation }: Action): string | undefined {
  return FAILURE_TITLES[id] ?? FAILURE_TITLES[operation.id];
}
