import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isObject } from '../../src/core/client/envelope.ts';
import { parseJson } from '../../src/core/client/transport.ts';
import { decodeText } from '../../src/core/rules/text.ts';
import { UsageError } from '../../src/terminal/errors.ts';

export const LINK_FILE = '.panel.json';

export interface Link {
  /** The server that the ids belong to. It is compared, and never connected to. */
  readonly url?: string;
  readonly site?: number | string;
  readonly bolt?: number | string;
}

/** The nearest link file, in this folder or one above it. */
export function readLink(folder: string, serverUrl: string): Link {
  const path = join(folder, LINK_FILE);
  if (!existsSync(path))
    return dirname(folder) === folder ? {} : readLink(dirname(folder), serverUrl);
  const link = parseJson(decodeText(readFileSync(path)));
  if (!isObject(link)) throw new UsageError(`${path} is not valid JSON. Run \`panel link\` again.`);
  const odd = ['url', 'site', 'bolt'].find((name) => link[name] && typeof link[name] === 'object');
  if (odd) throw new UsageError(`"${odd}" in ${path} is not valid. Run \`panel link\` again.`);
  const { url } = link as Link;
  if (url !== undefined && url !== serverUrl) {
    throw new UsageError(
      `${path} is for ${url}, but you are using ${serverUrl}. Name the target, or run \`panel link\` again.`,
    );
  }
  return link;
}
