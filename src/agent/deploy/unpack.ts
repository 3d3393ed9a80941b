import { statfs } from 'node:fs/promises';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { printable } from '../../core/rules/text.ts';
import { formatLimit, MEBIBYTE } from '../../core/rules/units.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { exitCode, tailOf } from '../../system/launch.ts';
import { CustomerFault } from '../faults.ts';
import type { Stack } from '../stack.ts';
import unpackScript from './unpack.sh?raw';
import zipNamesScript from './zip-names.php?raw';

const MOST_FILES = 1_000_000;
/** The exit codes of unpack.sh. */
const [TOO_LARGE, TOO_MANY] = [14, 15];

interface Unpacking {
  readonly upload: string;
  /** Where the archive lies meanwhile, and the empty folder that it fills. Both are in the sandbox. */
  readonly aside: string;
  readonly folder: string;
  /** The bytes that the Bolt has free, if they are to be minded. */
  readonly room?: number;
}

/** An archive holds more than the `room` that it was given. */
export class TooLarge extends CustomerFault {}

export function tooLargeFor(room: number): TooLarge {
  return new TooLarge(
    `Unpacked, the upload is larger than the ${formatLimit(Math.floor(room / MEBIBYTE))} MB that this Bolt has free. Leave out old backups and caches, or get more storage.`,
  );
}

/** Unpacks an upload as the site. Nothing is written if it is too large. */
export async function unpackUpload(
  { machine, uploads, sandboxes }: Stack,
  spec: SiteSpec,
  { upload, aside, folder, room = Infinity }: Unpacking,
  signal: AbortSignal,
): Promise<void> {
  const { bavail, bsize } = await statfs(machine.layout.sites);
  const mostBytes = Math.floor(Math.min(room, bavail * bsize));
  const file = await uploads.open(upload);
  const args = [
    ...['-c', unpackScript, 'unpack', aside, folder],
    ...[machine.programs.php, zipNamesScript.replace('<?php', ''), `${mostBytes}`, `${MOST_FILES}`],
  ];
  const child = sandboxes.start(spec, { program: '/bin/bash', args }, signal);
  // If it stops reading, its exit code tells the story.
  const fed = pipeline(file.createReadStream(), child.stdin as Writable).catch(() => undefined);
  const [code, said] = await Promise.all([
    exitCode(child),
    tailOf(child.stderr),
    tailOf(child.stdout),
    fed,
  ]);
  if (code === 0) return;
  if (code === TOO_LARGE)
    throw mostBytes < Math.floor(room)
      ? new CustomerFault("Unpacked, the upload is larger than the room on the server's disk.")
      : tooLargeFor(room);
  if (code === TOO_MANY)
    throw new CustomerFault(`The upload holds more than ${formatLimit(MOST_FILES)} files.`);
  const lines = said.split('\n').filter((line) => !/^$|^tar: (Removing|Ignoring)/.test(line));
  const cause = printable(lines[0] ?? '')
    .replace(/\s+/g, ' ')
    .trim();
  throw new CustomerFault(`The upload cannot be unpacked as a zip or tar archive. ${cause}`);
}
