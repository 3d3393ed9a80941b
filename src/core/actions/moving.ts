import { movingApi, type SiteImport } from '../api/moving.ts';
import { action, isUpload, type Fact, type Upload } from './action.ts';
import { SKIP_BACKUP_FIELD } from './overwrite.ts';
import { sending } from './sending.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

/** What to fetch from the old host, for someone who has never moved a site. */
export const MOVING_STEPS = [
  "At your old host, open the file manager, pack the site's folder (often public_html) as a zip, and download it.",
  "If the site has a database, as WordPress does, open phpMyAdmin there, choose the site's database, and export it as SQL. A full cPanel backup holds both already.",
  'Upload them here. Your old site is not touched, and serves your visitors until you point your domain to this one.',
];

const ON_HOLD = 'Its cron and mail are on hold until it goes live.';

function importFacts({ address, oldAddress, notes }: SiteImport): Fact[] {
  return [
    { label: 'Address', value: address },
    ...(oldAddress ? [{ label: 'Old address', value: oldAddress }] : []),
    ...notes.map((value) => ({ label: 'Note', value })),
  ];
}

function uploadOf(value: unknown): Upload | undefined {
  return isUpload(value) ? value : undefined;
}

export const importSite = action({
  id: 'moving.import',
  label: 'Import site',
  operation: movingApi.import,
  subject: siteSubject,
  fields: [
    {
      name: 'file',
      label: 'Files',
      hint: 'A zip or tar archive, or in a terminal a folder',
      kind: 'upload',
      takesFolder: true,
    },
    {
      name: 'dump',
      label: 'Database dump',
      hint: 'A .sql or .sql.gz file. One among the files is used if empty',
      kind: 'upload',
      optional: true,
    },
    SKIP_BACKUP_FIELD,
  ],
  command: { name: 'sites import', arguments: ['file'] },
  example: { file: 'public_html.zip' },
  blocked: whyDeleted,
  async consult(client, { siteId, skipBackup }) {
    const { title, replaces } = await client.call(movingApi.check, { siteId: Number(siteId) });
    const backup = skipBackup ? 'No backup is taken' : 'It is backed up first';
    return replaces
      ? `This replaces the files of ${title}, and its database if there is a dump. ${backup}. ${ON_HOLD} Import?`
      : undefined;
  },
  async send(client, input, values, onBusy) {
    const siteId = Number(input.siteId);
    const [file, dump] = [uploadOf(values.file), uploadOf(values.dump)];
    // A browser would send all of a file before it hears that there is no room.
    await client.call(movingApi.check, { siteId, fileBytes: file?.size, dumpBytes: dump?.size });
    const sent =
      dump && (await client.call(movingApi.uploadDump, { siteId }, sending(dump, onBusy)));
    return client.send(
      movingApi.import,
      { ...input, ...sent, siteId },
      file && sending(file, onBusy),
    );
  },
  reload: async (client, job, site) =>
    (await client.call(movingApi.lastImport, { siteId: site.id })).lastImport ?? job,
  success: (_job, site) => `${site.title} has been imported. ${ON_HOLD}`,
  async facts(client, _job, site) {
    const { lastImport } = await client.call(movingApi.lastImport, { siteId: site.id });
    return lastImport ? importFacts(lastImport) : [];
  },
});
