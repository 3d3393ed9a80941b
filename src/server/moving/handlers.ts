import { invalid } from '../../core/api/errors.ts';
import { movingApi } from '../../core/api/moving.ts';
import { databasesOfSite } from '../databases/queries.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { enqueueJob, startedJob } from '../jobs/enqueue.ts';
import { AgentClient } from '../servers/agent-client.ts';
import { timestamp } from '../services.ts';
import { liveAgent } from '../sites/live.ts';
import { getSite, sitePlace } from '../sites/queries.ts';
import { passUpload } from '../uploads.ts';
import { lastImportOf } from './databases.ts';
import { importSiteJob } from './import-job.ts';
import { refuseIfNoRoom } from './room.ts';

/** The site's agent, if an upload of this request's size may go to it. */
async function agentForUpload(call: Call<'site'>): Promise<AgentClient> {
  await refuseIfNoRoom(call, call.target, [Number(call.http.headers['content-length'] ?? 0)]);
  return liveAgent(call, call.target);
}

async function setWaitingDump({ db, target }: Call<'site'>, key: string | null): Promise<void> {
  await db.updateTable('sites').set({ waiting_dump: key }).where('id', '=', target.id).execute();
}

export const movingHandlers: Handlers<typeof movingApi> = {
  async check({ siteId, fileBytes, dumpBytes }, call) {
    await refuseIfNoRoom(call, call.target, [fileBytes, dumpBytes]);
    const { holds } = await (await liveAgent(call, call.target)).call('inspectWebRoot', { siteId });
    const databases = await databasesOfSite(call.db, siteId);
    return { title: call.target.title, replaces: holds !== 'nothing' || databases.length > 0 };
  },

  // A site keeps one, so that dumps which no import follows cannot fill the disk.
  async uploadDump({ siteId }, call) {
    const agent = await agentForUpload(call);
    const dumpKey = await passUpload(call, agent);
    const { waiting_dump: earlier } = await getSite(call.db, siteId);
    await setWaitingDump(call, dumpKey);
    if (earlier) await agent.call('discardUploads', { uploads: [earlier] });
    return { dumpKey };
  },

  async import({ siteId, file, dump, dumpKey, skipBackup }, call) {
    const site = call.target;
    if ((dump ?? dumpKey) && dumpKey !== site.waiting_dump)
      throw invalid({
        dump: 'The dump is not the last one that was sent for this site. Send it again.',
      });
    const upload = await passUpload(call, await agentForUpload(call));
    if (dumpKey) await setWaitingDump(call, null);
    const jobId = await enqueueJob(call, importSiteJob, {
      title: `Import ${dump ? `${file} and ${dump}` : file} into ${site.title}`,
      input: { siteId, file, upload, dump: dumpKey, skipBackup },
      place: sitePlace(site),
      serverId: site.server_id,
      locks: [siteId],
    });
    return startedJob(call, jobId);
  },

  lastImport: (_input, { target }) => ({ lastImport: lastImportOf(target) }),

  async export({ siteId }, call) {
    const agent = await liveAgent(call, call.target);
    return {
      name: `${call.target.internal_name}-${timestamp(call).slice(0, 19).replace(/[T:]/g, '-')}.tar.gz`,
      bytes: await agent.stream('exportSite', { siteId }, '', call.http.signal),
    };
  },
};
