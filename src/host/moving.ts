import * as z from 'zod';
import { databaseName, recordId } from './specs.ts';

const none = z.object({});
const site = z.object({ siteId: recordId });
const origin = z.string().regex(/^https?:\/\/[a-z0-9.-]+(:\d+)?$/);
/** The archive's key is also that of the replacement that it becomes. */
const importing = site.extend({ upload: z.uuid() });
const dumpSource = z.union([z.object({ upload: z.uuid() }), z.object({ staged: z.int().min(0) })]);
const notes = z.array(z.string());

/** What the upload's wp-config.php said before it was changed. */
const wordpress = z
  .object({
    /** WordPress's folder below the web root, with its slash, or empty. */
    core: z.string().regex(/^(\/[^/.][^/]*)?$/),
    tablePrefix: z.string(),
    home: z.string().optional(),
    folders: z.array(z.string()),
  })
  .nullable();

export type DumpSource = z.output<typeof dumpSource>;

export const movingOperations = {
  /** `aliases` are further addresses that the site's content may hold. */
  readdressWordpress: {
    input: site.extend({ url: origin, aliases: z.array(origin) }),
    output: none,
  },
  /** Stages the site that an upload holds, and checks its dumps. `room` is in bytes. */
  unpackSite: {
    input: importing.extend({ dump: z.uuid().optional(), room: z.number().min(0).optional() }),
    output: z.object({
      wordpress,
      /** WordPress's comes first. */
      dumps: z.array(z.object({ name: z.string(), source: dumpSource })),
      /** That of the WordPress which the site has now. */
      presentDatabase: z.string().optional(),
      notes,
    }),
  },
  /** WordPress gets the first database. One without a source stays as it is. */
  placeSite: {
    input: importing.extend({
      url: origin,
      wordpress,
      databases: z.array(z.object({ name: databaseName, source: dumpSource.optional() })),
    }),
    output: z.object({ oldAddress: z.string().optional(), notes }),
  },
  discardUploads: { input: z.object({ uploads: z.array(z.uuid()) }), output: none },
};
