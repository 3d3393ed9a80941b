import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { Bytes } from '../../core/api/output.ts';
import { MINUTE } from '../../core/rules/dates.ts';
import { messageOf } from '../../core/rules/text.ts';
import { errorCode } from '../../system/files.ts';
import { tokenHash } from '../secrets.ts';
import type { FeedSource } from '../settings.ts';
import { FeedFault } from './feed-records.ts';

const PATIENCE = 20 * MINUTE;

interface OpenFeed {
  readonly bytes: Bytes;
  /** Absent where the feed is as new as the moment it is read. */
  readonly datedAt?: string;
}

/** A URL's path and query may hold a secret. */
export function sourceName(source: FeedSource): string {
  return 'file' in source ? source.file : new URL(source.url).host;
}

/** Changes with the setting, and with a file's content or rights. */
export async function markOf(source: FeedSource): Promise<string> {
  if ('url' in source) return tokenHash(`${source.url} ${source.key}`);
  const file = await stat(source.file).catch(() => undefined);
  return tokenHash(`${source.file} ${file?.ctimeMs} ${file?.size}`);
}

async function* reading(
  bytes: Bytes,
  explain: (error: unknown) => string,
): AsyncGenerator<Uint8Array> {
  try {
    yield* bytes;
  } catch (error) {
    throw new FeedFault(explain(error));
  }
}

function fileTrouble(error: unknown): string {
  const code = errorCode(error);
  if (code === 'ENOENT') return 'The file does not exist.';
  if (code === 'EACCES')
    return 'The server, which does not run as root, may not read the file or enter its folder.';
  return `The file cannot be read (${code}).`;
}

async function openFile(path: string, signal: AbortSignal): Promise<OpenFeed> {
  const file = await stat(path).catch((error: unknown) => {
    throw new FeedFault(fileTrouble(error));
  });
  if (!file.isFile()) throw new FeedFault('It is not a file.');
  return {
    bytes: reading(createReadStream(path, { signal }), fileTrouble),
    datedAt: file.mtime.toISOString(),
  };
}

function statusTrouble(status: number): string {
  if (status === 401 || status === 403)
    return `It answered ${status}. Check the setting vulnerabilityFeedKey.`;
  return `It answered ${status}${status === 429 ? ', since it has been asked too often' : ''}.`;
}

async function openUrl(url: string, key: string | undefined, stop: AbortSignal): Promise<OpenFeed> {
  const causeOf = (error: unknown): string => messageOf((error as Error).cause ?? error);
  const signal = AbortSignal.any([stop, AbortSignal.timeout(PATIENCE)]);
  // fetch drops the key if it is redirected to another host.
  const headers = { accept: 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
  const response = await fetch(url, { headers, signal }).catch((error: unknown) => {
    throw new FeedFault(`It cannot be reached: ${causeOf(error)}.`);
  });
  if (!response.ok || !response.body) {
    await response.body?.cancel();
    throw new FeedFault(statusTrouble(response.status));
  }
  return {
    bytes: reading(response.body, (error) => `The download is cut off: ${causeOf(error)}.`),
  };
}

export function openFeed(source: FeedSource, signal: AbortSignal): Promise<OpenFeed> {
  return 'file' in source ? openFile(source.file, signal) : openUrl(source.url, source.key, signal);
}
