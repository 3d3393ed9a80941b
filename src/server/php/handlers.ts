import { conflict } from '../../core/api/errors.ts';
import { phpApi, WORKER_MEMBERS } from '../../core/api/php.ts';
import { extensionId, LEGACY_PHP, memoryOptions, runtimeFor } from '../../core/rules/php.ts';
import { changeForGood } from '../desired/changes.ts';
import type { Handlers } from '../http/handler.ts';
import { renewBoltLimits } from '../limits/resources.ts';
import { getServer } from '../servers/queries.ts';
import { changeSite } from '../sites/change.ts';
import { liveAgent } from '../sites/live.ts';
import { getSite } from '../sites/queries.ts';
import { phpSettingsOf, presentPhp, runtimesOf, versionLabels } from './settings.ts';

export const phpHandlers: Handlers<typeof phpApi> = {
  available(_input, call) {
    const site = presentPhp(call, call.target);
    const extensions = runtimeFor(runtimesOf(call.target), site.phpVersion)?.extensions ?? [];
    return {
      phpVersions: site.phpVersions,
      phpMemoryLimitOptions: Object.fromEntries(
        memoryOptions(site).map((size) => [size, size <= site.phpMemoryOfPlan]),
      ),
      phpMemoryLimit: site.phpMemoryOfPlan,
      phpExtensions: extensions.map(({ name }) => ({
        id: extensionId(name),
        name,
        enabled: site.phpExtensions.includes(name),
        cli: true,
        web: true,
      })),
    };
  },

  versions: async (_input, call) =>
    versionLabels(call, await getServer(call.db, call.target.server_id)),

  workers(input, call) {
    if (call.target.is_legacy) throw conflict(LEGACY_PHP);
    return changeSite(call, async (trx) => {
      const settings = phpSettingsOf(await getSite(trx, input.siteId));
      for (const [member, name] of Object.entries(WORKER_MEMBERS))
        settings.workers[name] =
          input[member as keyof typeof WORKER_MEMBERS] ?? settings.workers[name];
      await trx
        .updateTable('sites')
        .set({ php_settings: JSON.stringify(settings) })
        .where('id', '=', input.siteId)
        .execute();
      await renewBoltLimits(trx, input.siteId);
    });
  },

  async resetOpcache({ siteId }, call) {
    await (await liveAgent(call, call.target)).call('restartPhp', { siteId, resetOpcache: true });
  },

  async reload({ siteId, 'sync-crons-ssh': sync }, call) {
    const agent = await liveAgent(call, call.target);
    if (sync) await changeForGood(call, () => Promise.resolve([siteId]));
    await agent.call('restartPhp', { siteId, resetOpcache: false });
  },
};
