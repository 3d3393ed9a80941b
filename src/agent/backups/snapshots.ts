import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { parseJson } from '../../core/client/transport.ts';
import type { BackupRepository, StoredBackup } from '../../host/backups.ts';
import type { AgentInput, Report } from '../../host/operations.ts';
import { readOnly } from '../sandbox/bubblewrap.ts';
import { NoRepository, Restic } from './restic.ts';

/** Each snapshot has these two at its top. */
export const FILES = 'files';
export const DATABASES = 'databases';

const TOP = '/run/backup';

const listed = z.array(
  z.object({
    short_id: z.string(),
    time: z.string(),
    hostname: z.string(),
    tags: z.array(z.string()).default([]),
  }),
);

const message = z.object({
  percent_done: z.number().optional(),
  snapshot_id: z.string().optional(),
  total_bytes_processed: z.number().optional(),
});

export type Snapshot = z.output<typeof listed>[number];

interface Taking {
  /** restic compares with the last snapshot of the same host, and reads only what has changed. */
  readonly host: string;
  /** By their names in the snapshot. */
  readonly folders: Readonly<Record<string, string>>;
  readonly tags?: readonly string[];
  readonly exclude?: readonly string[];
  readonly signal?: AbortSignal;
  readonly report?: (report: Report) => void;
}

/** `unread`: some files went away or could not be read. */
export async function takeSnapshot(
  restic: Restic,
  repository: BackupRepository,
  { host, folders, tags = [], exclude = [], signal, report }: Taking,
): Promise<{ snapshot: string; bytes: number; unread: boolean }> {
  let last: z.output<typeof message> = {};
  const { code } = await restic.backUp(repository, {
    args: [
      ...['backup', '--json', '--host', host],
      ...tags.flatMap((tag) => ['--tag', tag]),
      ...exclude.flatMap((path) => ['--exclude', `${TOP}/${path}`]),
      ...Object.keys(folders),
    ],
    options: [
      '--perms',
      '755',
      '--dir',
      TOP,
      ...Object.entries(folders).flatMap(([name, folder]) => readOnly(folder, `${TOP}/${name}`)),
    ],
    cwd: TOP,
    signal,
    onLine(line) {
      const { data } = message.safeParse(parseJson(line));
      if (data?.snapshot_id) last = data;
      if (data?.percent_done !== undefined)
        report?.({ percent: Math.min(100, Math.floor(100 * data.percent_done)) });
    },
  });
  if (!last.snapshot_id) throw new Error('restic made no snapshot.');
  return {
    snapshot: last.snapshot_id.slice(0, 8),
    bytes: last.total_bytes_processed ?? 0,
    unread: code !== 0,
  };
}

/** Oldest first. A repository that was never made has none. */
export async function listSnapshots(
  restic: Restic,
  repository: BackupRepository,
  signal?: AbortSignal,
): Promise<Snapshot[]> {
  const all = await json(restic.read(repository, { args: ['snapshots', '--json'], signal })).catch(
    (error: unknown) => {
      if (error instanceof NoRepository) return [];
      throw error;
    },
  );
  return listed
    .parse(all ?? [])
    .map((snapshot) => ({ ...snapshot, time: new Date(snapshot.time).toISOString() }))
    .sort((a, b) => a.time.localeCompare(b.time));
}

/** A file's bytes, or a folder as a tar. */
export function readStored(
  restic: Restic,
  { repository, snapshot }: StoredBackup,
  path: string,
  signal?: AbortSignal,
): AsyncGenerator<Buffer> {
  return restic.read(repository, { args: ['dump', snapshot, `/${path}`], signal });
}

async function digestOf(bytes: AsyncIterable<Buffer>): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of bytes) hash.update(piece);
  return hash.digest('hex');
}

/** Reads a file back from the repository, and throws unless it is the one on disk. */
export async function checkStored(
  restic: Restic,
  stored: StoredBackup,
  path: string,
  file: string,
  signal?: AbortSignal,
): Promise<void> {
  if (
    (await digestOf(readStored(restic, stored, path, signal))) !==
    (await digestOf(createReadStream(file)))
  )
    throw new Error(`The repository does not give back ${path} as it was written.`);
}

export function dumpPath(database: string): string {
  return `${DATABASES}/${database}.sql`;
}

export async function expireBackups(
  restic: Restic,
  { repository, forget, keep, strayBefore }: AgentInput<'expireBackups'>,
  signal?: AbortSignal,
): Promise<void> {
  const all = await listSnapshots(restic, repository, signal);
  const old = all.filter(
    ({ short_id: id, time }) => forget.includes(id) || (!keep.includes(id) && time < strayBefore),
  );
  if (old.length > 0)
    await restic.forget(
      repository,
      old.map(({ short_id }) => short_id),
      old.length === all.length,
      signal,
    );
}
