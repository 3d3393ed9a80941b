import * as z from 'zod';
import { storedBackup } from './backups.ts';
import { databaseName, recordId, siteSpec } from './specs.ts';

const site = z.object({ siteId: recordId });
const pairs = (text: z.ZodString): z.ZodType<{ from: string; to: string }[]> =>
  z.array(z.object({ from: text, to: text }));

/** Below a site's `site` folder, with no `.` or `..` in it. */
const pathInSite = z.string().regex(/^(?!(.*\/)?\.\.?(\/|$))[^/\p{Cc}]+(\/[^/\p{Cc}]+)*$/u);

/** A site of this machine, or a backup that it can read. */
const source = z.union([site, storedBackup]);
export type SourceName = z.output<typeof source>;

const overwrite = site.extend({
  key: z.uuid(),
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

const staging = overwrite.extend({
  files: z.boolean(),
  path: pathInSite.optional(),
  /** The key of the site whose files they were. */
  origin: siteSpec.shape.key,
});
const wordpressTables = z.object({ name: databaseName, tablePrefix: z.string() });
/** For each table that is compared, the ids and times of some rows. */
const items = z.array(z.array(z.object({ id: z.string(), made: z.string(), changed: z.string() })));

export const BROKEN_OFF = 'The transfer between the two servers broke off.';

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
    input: wordpressTables.extend({
      than: z.union([wordpressTables, z.object({ items }), z.object({ time: z.iso.datetime() })]),
    }),
    output: z.object({ counts: z.record(z.enum(NEWER_KINDS), z.int()), isPartial: z.boolean() }),
  },
  /** For `findNewer` between two machines: the last changed rows, or those with these ids. */
  readItems: {
    input: wordpressTables.extend({ ids: z.array(z.array(z.string())).optional() }),
    output: items,
  },
  /** Gives the staged paths, for `overwriteSite`. Nothing live changes. Without `files` it needs no source. */
  stageFiles: {
    input: staging.extend({ source: source.optional() }),
    output: z.object({ paths: z.array(pathInSite) }),
  },
  /** Without a source, it loads the dumps that `receiveDump` has kept. */
  overwriteSite: {
    input: overwrite.extend({
      source: source.optional(),
      paths: z.array(pathInSite),
      siteIds: z.array(recordId),
    }),
    output: z.object({}),
  },
};

/** Between two machines. What the first sends, the server passes to one of the others, which answers as an operation does. */
export const overwriteStreams = {
  /** The files, or one dump. */
  sendSource: z.object({ source, database: databaseName.optional() }),
  /** Does what `stageFiles` does. */
  receiveStaging: staging,
  receiveDump: z.object({ key: z.uuid(), database: databaseName }),
};
