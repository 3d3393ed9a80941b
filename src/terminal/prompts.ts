import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { decodeText, isMisread } from '../core/rules/text.ts';
import { InterruptedError, UsageError } from './errors.ts';
import type { Io } from './io.ts';

export async function ask(io: Io, question: string, secret = false): Promise<string> {
  const unseen = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({
    input: io.stdin,
    output: secret ? unseen : io.stderr,
    terminal: true,
  });
  if (secret) io.stderr.write(`${question} `);
  const interrupted = new Promise<never>((_resolve, reject) => {
    lines.once('SIGINT', () => lines.close()).once('close', () => reject(new InterruptedError()));
  });
  try {
    const answer = lines.question(`${question} `).catch(() => interrupted);
    return await Promise.race([answer, interrupted]);
  } finally {
    lines.close();
    if (secret) io.stderr.write('\n');
  }
}

export async function askYesNo(io: Io, question: string, byDefault = false): Promise<boolean> {
  const answer = (await ask(io, `${question} ${byDefault ? '[Y/n]' : '[y/N]'}`)).trim();
  return answer === '' ? byDefault : /^y(es)?$/i.test(answer);
}

/** Without the line end that `echo` or an editor adds. */
export async function readSecret(io: Io): Promise<string> {
  if (io.stdin.isTTY) return ask(io, 'Secret:', true);
  const secret = decodeText(await buffer(io.stdin));
  if (isMisread(secret))
    throw new UsageError('What came on stdin is not UTF-8 text. Save it as UTF-8.');
  return secret.replace(/[\r\n]+$/, '');
}
