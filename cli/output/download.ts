import { pipeline } from 'node:stream/promises';
import type { Download } from '../../src/core/api/output.ts';
import { counting } from '../../src/core/client/counting.ts';
import { textOf } from '../../src/terminal/joined.ts';
import { typedPath } from '../../src/terminal/read-file.ts';
import { saveDownload, unbroken } from '../../src/terminal/transfers.ts';
import { parameter, type CommandContext } from '../command.ts';
import { tell } from './print.ts';
import { withProgress } from './progress.ts';

export const OUTPUT_FILE_FLAG = parameter(
  '-o, --output <file>',
  'The file to write, or - for stdout',
);

/** To a pipe, or on a terminal to a file, unless `--output` says otherwise. */
export async function writeDownload(
  { io, given }: CommandContext,
  download: Download,
): Promise<void> {
  const output = textOf(given, 'output');
  if (output === '-' || (output === undefined && !io.stdout.isTTY))
    return pipeline(unbroken(download), io.stdout, { end: false });
  const path = typedPath(output ?? download.name, io.cwd());
  await withProgress(io, (_onProgress, onBusy) =>
    saveDownload(counting(unbroken(download), 'Received', onBusy), path),
  );
  tell(io, `Saved ${path}`);
}
