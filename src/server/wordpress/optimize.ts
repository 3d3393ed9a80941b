import { conflict } from '../../core/api/errors.ts';
import type { ResultOf } from '../../core/api/operation.ts';
import { sitesApi } from '../../core/api/sites.ts';
import { insertCronjob } from '../cronjobs/handlers.ts';
import type { Handlers } from '../http/handler.ts';
import { changeSite } from '../sites/change.ts';
import { liveAgent } from '../sites/live.ts';
import { partsOf } from '../sites/parts.ts';

type Step = ResultOf<typeof sitesApi.optimizeWordpress>['steps'][number];

const NO_WORDPRESS = "No WordPress was found in the site's web root.";

function step(label: string, changed: boolean | null): Step {
  return { label, outcome: changed === null ? 'not possible' : changed ? 'done' : 'already so' };
}

/** The cronjob comes before WordPress's own is turned off, so that one of them always runs. */
export const optimizeWordpress: Handlers<typeof sitesApi>['optimizeWordpress'] = async (
  { siteId },
  call,
) => {
  const agent = await liveAgent(call, call.target);
  const plugin = await agent.call('optimizeWordpress', { siteId, step: 'plugin' });
  if (plugin.cronScript === null) throw conflict(NO_WORDPRESS);
  const hasJob = (await partsOf(call.db, 'cronjobs', siteId)).some(
    ({ command, active }) => active && /wp-cron\.php|cron event run/.test(command),
  );
  await changeSite(call, async (db) => {
    await db
      .updateTable('sites')
      .set({ cache_mode: 'all', cms: 'wordpress' })
      .where('id', '=', siteId)
      .execute();
    if (!hasJob)
      await insertCronjob({ ...call, db }, siteId, {
        schedule: '*/5 * * * *',
        command: `php site/public/${plugin.cronScript}`,
        comment: 'WordPress cron',
        notifications: 'errors',
        active: true,
      });
  });
  const config = await agent.call('optimizeWordpress', { siteId, step: 'config' });
  return {
    steps: [
      step('Add the cache plug-in', plugin.changed),
      step('Cache full pages', call.target.cache_mode !== 'all'),
      step('Run wp-cron as a cronjob', !hasJob),
      step('Set DISABLE_WP_CRON', config.changed),
    ],
  };
};
