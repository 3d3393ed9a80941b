import * as z from 'zod';
import { databaseName, recordId } from './specs.ts';

const site = z.object({ siteId: recordId });

/** One of restic's, below the place that the operator has named. */
const repository = z.object({
  name: z.string().regex(/^[a-z]+(-\d+)?-[0-9a-f]{12}$/),
  password: z.string().min(1),
});
const snapshot = z.string().regex(/^[0-9a-f]{8}$/);
export const storedBackup = z.object({ repository, snapshot });

const contents = z.object({
  snapshot,
  takenAt: z.iso.datetime(),
  databases: z.array(databaseName),
});

export const holdingsOperations = {
  /** `filledSites` hold a file or a table. They are looked for only if the data folder is another than `knownId`. */
  describeHoldings: {
    input: z.object({ knownId: z.string().nullable() }),
    output: z.object({
      dataId: z.string(),
      /** Null for a folder. */
      backupPlace: z.string().nullable(),
      filledSites: z.array(recordId).nullable(),
    }),
  },
};

export const backupOperations = {
  /** Null for a site with no file and no database, if `unlessEmpty` is set. */
  takeBackup: {
    input: site.extend({ repository, databases: z.array(databaseName), unlessEmpty: z.boolean() }),
    output: z.object({
      taken: contents
        .extend({ fileBytes: z.number(), dumpBytes: z.number(), warnings: z.array(z.string()) })
        .nullable(),
    }),
  },
  /** What the repository itself holds of a site, oldest first. */
  listBackups: { input: site.extend({ repository }), output: z.array(contents) },
  /** Besides `forget`, it removes what is not in `keep` and older than `strayBefore`, as a crash leaves. */
  expireBackups: {
    input: z.object({
      repository,
      forget: z.array(snapshot),
      keep: z.array(snapshot),
      strayBefore: z.iso.datetime(),
    }),
    output: z.object({}),
  },
  /** Answers once a replacement that failed or was canceled is undone. `applied`: it had been committed already. */
  endReplacement: {
    input: site.extend({ key: z.uuid() }),
    output: z.object({ applied: z.boolean() }),
  },
};

export type BackupRepository = z.output<typeof repository>;
export type StoredBackup = z.output<typeof storedBackup>;
export type BackupContents = z.output<typeof contents>;
