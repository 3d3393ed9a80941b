import type { ChildProcess } from 'node:child_process';
import { buffer } from 'node:stream/consumers';
import type { SiteSpec } from '../../host/specs.ts';
import { exitCode, outputOf, tailOf } from '../../system/launch.ts';
import { chore } from '../replace/stage.ts';
import { Finder, type Move } from '../rewrite/moves.ts';
import { rewriteValue } from '../rewrite/values.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import { withLogin, type Successor } from './dotenv.ts';

const FILES = ['.env', 'public/.env'];
const LARGEST = 100_000;

// Through a link that leads out of the stage, the file would be a live one.
const READ = `[[ -f "$2" && "$(realpath -- "$2")" = "$(realpath -- "$1")"/* ]] &&
  (( $(stat -Lc %s -- "$2") <= ${LARGEST} )) || exit 0; head -c ${LARGEST} -- "$2"`;
const WRITE = `set -e; mode=$(stat -Lc %a -- "$1"); chmod u+w -- "$1"; base64 -d > "$1"; chmod "$mode" -- "$1"`;

async function read(child: ChildProcess): Promise<string> {
  const [code, bytes, stderr] = await Promise.all([
    exitCode(child),
    child.stdout ? buffer(child.stdout) : Buffer.alloc(0),
    tailOf(child.stderr),
  ]);
  return outputOf('Reading .env', {
    code,
    stdout: code === 0 ? bytes.toString('latin1') : '',
    stderr,
  });
}

/** Gives the `.env` files of a staged `site` folder the target's database, address and paths. */
export async function pointDotenv(
  sandboxes: Sandboxes,
  spec: SiteSpec,
  siteFolder: string,
  move: Move,
  successor: Successor,
): Promise<void> {
  for (const path of FILES.map((name) => `${siteFolder}/${name}`)) {
    const old = await read(sandboxes.start(spec, chore(READ, siteFolder, path)));
    const text = withLogin(rewriteValue(new Finder(move), old).text, successor);
    if (text !== old) await sandboxes.run(spec, chore(WRITE, path), { input: btoa(text) });
  }
}
