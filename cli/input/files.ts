import { buffer } from 'node:stream/consumers';
import { decodeText } from '../../src/core/rules/text.ts';
import type { Io } from '../../src/terminal/io.ts';
import { readTextFile } from '../../src/terminal/read-file.ts';

/** A file's text, or for `-` that of stdin. */
export async function readInputFile(io: Io, source: string): Promise<string> {
  return source === '-' ? decodeText(await buffer(io.stdin)) : readTextFile(source, io.cwd());
}
