import { cloudApi, DRIFTED } from '../api/cloud.ts';
import { jobsApi, type Job, type JobWithLog } from '../api/jobs.ts';
import { countOf } from '../rules/text.ts';
import { action } from './action.ts';
import { SERVER_FIELD } from './servers.ts';
import { siteSubject } from './subjects.ts';

function driftOf({ log = [] }: Job & Partial<JobWithLog>): string[] {
  return log.flatMap(({ line }) => (line.startsWith(DRIFTED) ? line.slice(DRIFTED.length) : []));
}

export const rebuildConfig = action({
  id: 'cloud.rebuild',
  label: 'Rebuild config',
  operation: cloudApi.rebuild,
  only: 'staff',
  fields: [
    {
      name: 'siteId',
      label: 'Site',
      hint: 'All sites if empty',
      kind: 'pick',
      subject: siteSubject,
      optional: true,
    },
    { ...SERVER_FIELD, hint: 'All servers if empty' },
  ],
  command: { name: 'staff rebuild-config' },
  example: {},
  async reload(client, { id: jobId }) {
    const job = await client.call(jobsApi.show, { jobId });
    return { ...job, drift: driftOf(job) };
  },
  facts: (_client, job) => driftOf(job).map((value) => ({ label: 'Drift', value })),
  success(job) {
    const { length } = driftOf(job);
    return `The config has been rebuilt. ${length === 0 ? 'Nothing' : countOf(length, 'thing')} had drifted.`;
  },
});
