import { posix } from 'node:path';
import { plainPath, type Component } from '../../host/components.ts';
import { planOf } from '../git/repositories.ts';
import type { SiteRecord } from '../sites/queries.ts';

const FROM_GIT =
  'It comes from git, where the next deploy would undo an update. Update it in the repository.';

const KEPT_BY: Record<NonNullable<Component['keptBy']>, string> = {
  git: FROM_GIT,
  composer: 'Composer installs it. Update it there.',
  link: 'Its folder is a link, as in an atomic deploy. Update it where it comes from.',
};

export const NO_FIX = 'No release fixes it yet. Consider removing it.';

function isDeployed(site: SiteRecord, { type, path }: Component): boolean {
  if (site.git_url === null) return false;
  const deployed = posix.join('/', planOf(site).localpath, '/');
  const own = posix.join('/public', path, type === 'core' ? 'wp-includes' : '', '/');
  return own.startsWith(deployed) || deployed.startsWith(own);
}

/** WordPress's own rule: any other Update URI means that wordpress.org's release of that name is not this one. */
function comesFromElsewhere({ updateUri }: Component): boolean {
  return updateUri !== '' && !/^(https?:\/\/)?(w|wordpress)\.org\//i.test(updateUri);
}

/** Why the panel must leave this component's files alone, whatever releases there are. */
export function obstacleOf(site: SiteRecord, component: Component): string | null {
  if (isDeployed(site, component)) return FROM_GIT;
  if (component.keptBy) return KEPT_BY[component.keptBy];
  if (component.type === 'mu-plugin')
    return 'It is a must-use plugin, which has no updates. Replace its files.';
  if (comesFromElsewhere(component))
    return 'Its Update URI says that it does not come from wordpress.org. Get the update from its maker.';
  if (component.version === '') return 'Its header has no version.';
  const isPlain = [component.path, component.core].every(
    (path) => plainPath.safeParse(path).success,
  );
  return isPlain ? null : 'Its folder has an unusual name. Update it in WordPress.';
}
