import * as z from 'zod';
import { id, uploadName, wholeNumber } from './inputs.ts';
import { jobResource } from './jobs.ts';
import { operation } from './operation.ts';
import { download, one, plain } from './output.ts';
import { OVERWRITE_TOPICS, skipBackup, WHOLE_SITE_ACCESS } from './overwrite.ts';

const siteInput = z.object({ siteId: id });
const bytes = wholeNumber(0, Number.MAX_SAFE_INTEGER).default(0);

const siteImport = z.object({
  file: z.string(),
  importedAt: z.string(),
  wordpress: z.boolean(),
  address: z.string(),
  oldAddress: z.string().nullable().describe("WordPress's, which was rewritten"),
  databases: z.array(z.string()).describe('Their names in MariaDB'),
  notes: z.array(z.string()).describe('What could not be carried over, and what is left to do'),
});

export type SiteImport = z.output<typeof siteImport>;

const access = { for: 'site', ...WHOLE_SITE_ACCESS } as const;
const IMPORT = 'environments/{siteId}/import';

export const movingApi = {
  check: operation({
    id: 'moving.check',
    summary: 'Ask whether an import of this size can start, before sending it',
    method: 'GET',
    path: `${IMPORT}/check`,
    access,
    input: siteInput.extend({ fileBytes: bytes, dumpBytes: bytes }),
    output: plain(
      z.object({
        title: z.string(),
        replaces: z.boolean().describe('The site has files or a database'),
      }),
    ),
    danger: 'read',
    topics: ['sites'],
  }),
  uploadDump: operation({
    id: 'moving.uploadDump',
    summary: "Keep the dump, plain or gzip, that is the request's body, for the site's next import",
    method: 'POST',
    path: `${IMPORT}/dump`,
    access,
    input: siteInput,
    output: plain(z.object({ dumpKey: z.string() })),
    danger: 'change',
    topics: [],
    rawBody: true,
  }),
  import: operation({
    id: 'moving.import',
    summary:
      "Replace a site with the zip or tar that is the request's body. If it fails, nothing changes",
    method: 'POST',
    path: IMPORT,
    access,
    input: siteInput.extend({
      file: uploadName.default('an archive'),
      dump: uploadName.optional().describe('What the dump is called, for the history'),
      dumpKey: z
        .uuid()
        .optional()
        .describe('Of a dump that was sent first. If absent, one within the archive is used'),
      skipBackup,
    }),
    output: one(jobResource),
    status: 202,
    danger: 'change',
    topics: OVERWRITE_TOPICS,
    rawBody: true,
  }),
  lastImport: operation({
    id: 'moving.lastImport',
    summary: "Show what a site's last import did, and what it could not carry over",
    method: 'GET',
    path: IMPORT,
    access: { for: 'site', needs: 'site.logs' },
    input: siteInput,
    output: plain(z.object({ lastImport: siteImport.nullable() })),
    danger: 'read',
    topics: ['sites'],
  }),
  export: operation({
    id: 'moving.export',
    summary: "Download a site's files and databases as a gzipped tar, which an import reads",
    method: 'GET',
    path: 'environments/{siteId}/export',
    access,
    input: siteInput,
    output: download,
    danger: 'read',
    topics: ['sites'],
  }),
};
