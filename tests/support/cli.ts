import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { loadCompiled } from '../../bin/compiled.ts';
import { buildManifest } from '../../cli/manifest.ts';
import { runProgram } from '../../cli/program.ts';
import packageJson from '../../package.json' with { type: 'json' };
import { outcomeOf, runPanel, wordsOf } from './commands.ts';
import { ROOT } from './folders.ts';

/** These start other programs or use the keychain, which takes a process's own streams and variables. */
const NEEDS_PROCESS = ['platform', 'auth', 'signup', 'contexts', 'ssh', 'tools'];

let loading;

const loadCommands = () => loadCompiled(join(ROOT, 'dist/cli.cjs'));

async function load() {
  return { ...loadCommands(), manifest: await buildManifest(packageJson.version) };
}

/**
 * As `runPanel`, with the built commands called in this process: a start costs far more than most of
 * them. `alone` loads them anew, so that the command can lean on nothing that another has loaded.
 */
export async function callPanel(words, { env, cwd, input = '', alone = false }) {
  const { manifest, ...shared } = await (loading ??= load());
  const { runCommand } = alone ? loadCommands() : shared;
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const io = { stdin: stdin.end(input), stdout, stderr, env, cwd: () => cwd };
  const printed = Promise.all([buffer(stdout), buffer(stderr)]);
  let needsProcess = false;
  const code = await runProgram(manifest, wordsOf(words), io, (invocation) => {
    needsProcess = NEEDS_PROCESS.includes(invocation.area);
    return needsProcess || runCommand(invocation, io, {});
  });
  if (needsProcess) return runPanel(words, { env, cwd, input });
  for (const stream of [stdout, stderr]) stream.end();
  const [out, errors] = await printed;
  return outcomeOf(code, { stdout: `${out}`, stderr: `${errors}` });
}
