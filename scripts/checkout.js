// Brings a checkout up to date. It is plain JavaScript with no packages, since it runs before
// any is installed.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '..');
export const PANEL = join(ROOT, 'bin/panel.js');
const SOURCES = ['package.json', 'package-lock.json', 'bin', 'cli', 'scripts', 'src', 'tui', 'web'];

function succeeds(program, args, env = process.env) {
  return spawnSync(program, args, { cwd: ROOT, env, stdio: ['inherit', 2, 2] }).status === 0;
}

function node(...args) {
  return succeeds(process.execPath, args);
}

export function npm(args, env = process.env) {
  const cli = env.npm_execpath;
  return cli ? succeeds(process.execPath, [cli, ...args], env) : succeeds('npm', args, env);
}

export function orExit(succeeded, what) {
  if (succeeded) return;
  console.error(`${what} failed. The reason is above.`);
  process.exit(1);
}

function filesIn(path) {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

/** Runs `work` unless the stamp says that it was done for these very files. */
function unlessCurrent(stamp, inputs, work) {
  const hash = createHash('sha256').update(process.versions.modules);
  for (const file of inputs.flatMap((input) => filesIn(join(ROOT, input)))) {
    hash.update(file.slice(ROOT.length)).update(readFileSync(file));
  }
  const [path, digest] = [join(ROOT, stamp), hash.digest('hex')];
  if (existsSync(path) && readFileSync(path, 'utf8') === digest) return;
  work();
  writeFileSync(path, digest);
}

export function build() {
  unlessCurrent('dist/.built', SOURCES, () => {
    console.error('Building Bolt Panel...');
    orExit(node('--import', 'tsx', 'scripts/build.ts'), 'The build');
  });
}

function hasSqlite() {
  const probe = "new (require('better-sqlite3'))(':memory:')";
  return spawnSync(process.execPath, ['-e', probe], { cwd: ROOT }).status === 0;
}

export function installAndBuild() {
  unlessCurrent('node_modules/.installed', ['package-lock.json'], () => {
    console.error('Installing the npm packages...');
    orExit(npm(['ci', '--include=dev', '--ignore-scripts', '--loglevel=error']), 'npm ci');
  });
  build();
}

/**
 * Installs the Debian packages, and gives whether that worked. Nothing is compiled until
 * `panel setup` has had its look at the machine.
 */
export function prepareMachine(setupFlags = [], compilerFlags = {}) {
  const hasStack = node(PANEL, 'setup', ...setupFlags);
  if (!hasSqlite()) {
    console.error('Fetching or compiling the SQLite driver, which can take two minutes...');
    const rebuild = (name) =>
      npm(['rebuild', name], { ...process.env, JOBS: 'max', ...compilerFlags });
    const built =
      rebuild('better-sqlite3') ||
      (node(PANEL, 'setup', '--compiler') && rebuild('better-sqlite3'));
    orExit(built && hasSqlite(), 'Building better-sqlite3, which needs g++, make and python3,');
    // The keychain is optional: without it, tokens are kept in a file.
    spawnSync('npm', ['rebuild', 'keytar'], { cwd: ROOT, stdio: 'ignore' });
  }
  return hasStack;
}
