import { expect } from 'vitest';
import { hasEnded } from '../../src/core/api/jobs.ts';
import { api } from '../../src/core/api/registry.ts';
import { gitHostOf } from './git-host.ts';
import { textAt } from './visit.ts';

export const page = (text) => ({ 'index.php': `<?php echo '${text}';` });

/** A new site with a new repository of these files. */
export async function connectedOn(platform, files, settings) {
  const site = await platform.createSite();
  const repository = await (await gitHostOf(platform)).connect(site, files, settings);
  const git = (words) => platform.panel(`git ${words} --site ${site.id}`);
  const history = async () =>
    (await platform.admin.client.call(api.deployments.list, { siteId: site.id })).rows;
  const settled = () => expect.poll(async () => (await history()).every(hasEnded)).toBe(true);
  return {
    site,
    repository,
    git,
    history,
    settled,
    live: (path = '') => textAt(`${site.internalUrl}/${path}`),
  };
}

export async function hook(url, headers = {}, body = undefined) {
  const response = await fetch(url, { method: 'POST', headers, body });
  return { status: response.status, ...(await response.json()).data };
}

export const pushTo = (branch, after = 'a'.repeat(40)) =>
  JSON.stringify({ ref: `refs/heads/${branch}`, after });
