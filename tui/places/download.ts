import type { Download } from '../../src/core/api/output.ts';
import { counting } from '../../src/core/client/counting.ts';
import { typedPath } from '../../src/terminal/read-file.ts';
import { saveDownload, unbroken } from '../../src/terminal/transfers.ts';
import type { Shell } from '../shell.ts';

/** Saves it in the current folder. `command` gives the command line that does the same. */
export function saveHere(
  shell: Shell,
  loading: Promise<Download>,
  command: (file: string) => string,
): void {
  const save = async (): Promise<string> => {
    const download = await loading;
    const onBusy = (text: string): void => shell.say({ text, tone: 'busy' });
    await saveDownload(counting(unbroken(download), 'Received', onBusy), typedPath(download.name));
    return download.name;
  };
  save().then(
    (file) =>
      shell.say({
        text: `Saved ${file} in the current folder.`,
        tone: 'good',
        command: command(file),
      }),
    (error: unknown) => shell.say({ text: shell.explain(error), tone: 'bad' }),
  );
}
