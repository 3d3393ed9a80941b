import * as z from 'zod';
import { storedBackup } from './backups.ts';
import { databaseName, recordId, siteSpec } from './specs.ts';

const site = z.object({ siteId: recordId });
const pairs = (text: z.ZodString): z.ZodType<{ from: string; to: string }[]> =>
  z.array(z.object({ from: text, to: text }));

/** Below a site's `site` folder, with no `.` or `..` in it. */
const pathInSite = z.string().regex(/^(?!(.*\/)?\.\.?(\/|$))[^/\p{Cc}]+(\/[^/\p{Cc}]+)*$/u);

const overwrite = site.extend({
  key: z.uuid(),
  /** Another site of this machine, or a backup. */
  source: z.union([site, storedBackup]),
  /** Absent where a site gets its own backup, in which nothing needs rewriting. */
  move: z
    .object({
      urls: pairs(z.string().regex(/^https?:\/\//)),
      paths: pairs(z.string().startsWith('/')),
    })
    .optional(),
  databases: z.array(z.object({ from: databaseName, to: databaseName })),
  /** For a WordPress whose own database is not among `databases`. */
  fallback: databaseName.optional(),
});

export const NEWER_KINDS = ['posts', 'comments', 'orders'] as const;

export const overwriteOperations = {
  inspectSite: {
    input: site.extend({ measure: z.boolean() }),
    output: z.object({
      wordpress: z
        .object({
          databaseName: z.string().optional(),
          tablePrefix: z.string(),
          multisite: z.boolean(),
          home: z.string().optional(),
        })
        .nullable(),
      fileBytes: z.number(),
      freeBytes: z.number(),
    }),
  },
  /** What a WordPress database would lose: what it has over another, or what has changed since a time. */
  findNewer: {
    input: z.object({
      name: databaseName,
      tablePrefix: z.string(),
      than: z.union([
        z.object({ name: databaseName, tablePrefix: z.string() }),
        z.object({ time: z.iso.datetime() }),
      ]),
    }),
    output: z.object({ counts: z.record(z.enum(NEWER_KINDS), z.int()), isPartial: z.boolean() }),
  },
  /** Gives the staged paths, for `overwriteSite`. Nothing live changes. */
  stageFiles: {
    input: overwrite.extend({
      files: z.boolean(),
      path: pathInSite.optional(),
      /** The key of the site whose files they were. */
      origin: siteSpec.shape.key,
    }),
    output: z.object({ paths: z.array(pathInSite) }),
  },
  overwriteSite: {
    input: overwrite.extend({ paths: z.array(pathInSite), siteIds: z.array(recordId) }),
    output: z.object({}),
  },
};
