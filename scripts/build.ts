// Builds dist/: the entry with its manifest, the CLI, the TUI, the platform, the server and the web.

import { build, type BuildOptions, type Metafile, type Plugin } from 'esbuild';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build as buildWeb } from 'vite';
import { buildManifest } from '../cli/manifest.ts';
import packageJson from '../package.json' with { type: 'json' };

import { run } from '../src/system/launch.ts';
import { licenceNotices } from './licences.ts';
import { requiredBuiltins } from './required-builtins.ts';
import { dropUnusedImports } from './unused-imports.ts';

const ROOT = join(import.meta.dirname, '..');
const DIST = join(ROOT, 'dist');

/** The entry's `import()` targets, each built on its own. */
const PARTS: Record<string, string> = {
  '../cli/run.ts': './parts/cli.js',
  '../src/platform/commands.ts': './parts/platform.js',
  './completion.ts': './parts/completion.js',
};

const partsPlugin: Plugin = {
  name: 'parts',
  setup: (bundler) =>
    bundler.onResolve({ filter: /\.tsx?$/ }, ({ path, kind }) =>
      kind === 'dynamic-import' && PARTS[path] ? { path: PARTS[path], external: true } : undefined,
    ),
};

/** PDFKit's Unicode tables, in the form that needs no file beside the bundle. */
const embeddedTables: Plugin = {
  name: 'embedded-tables',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^#binary-trie$/ }, ({ resolveDir }) => ({
      path: join(resolveDir, 'binaryTrie.browser.js'),
    })),
};

/** Yoga would read its embedded WebAssembly with `fetch`, which takes longer to load than Yoga. */
const yogaWithoutFetch: Plugin = {
  name: 'yoga-without-fetch',
  setup: (bundler) =>
    bundler.onLoad({ filter: /yoga-wasm-base64-esm\.js$/ }, async ({ path }) => ({
      contents: `const fetch = undefined;\n${await readFile(path, 'utf8')}`,
    })),
};

const COMMON: BuildOptions = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: 'node',
  target: 'node20',
  metafile: true,
  logLevel: 'warning',
  // Names stay, for readable stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 500,
  legalComments: 'none',
  loader: { '.php': 'text', '.sh': 'text', '.yar': 'text' },
  define: { 'process.env.NODE_ENV': '"production"' },
  alias: { 'react-devtools-core': './scripts/empty.ts' },
  external: ['better-sqlite3', 'keytar', '@node-rs/argon2', 'pg-native'],
};

const MODULES: BuildOptions = {
  ...COMMON,
  format: 'esm',
  // The CommonJS packages in the bundle call require() for Node's own modules.
  banner: {
    js: "import{createRequire as createRequire_}from'node:module';const require=createRequire_(import.meta.url);",
  },
};

async function buildNodeParts(): Promise<Metafile[]> {
  const manifest = JSON.stringify(await buildManifest(packageJson.version));
  const results = await Promise.all([
    build({
      ...COMMON,
      entryPoints: ['bin/main.ts'],
      outfile: 'dist/main.cjs',
      format: 'cjs',
      define: { MANIFEST: JSON.stringify(manifest) },
      plugins: [partsPlugin, dropUnusedImports],
    }),
    build({
      ...COMMON,
      entryPoints: ['cli/run.ts'],
      outfile: 'dist/cli.cjs',
      format: 'cjs',
      // One function, as bin/compiled.ts calls it.
      banner: { js: '(function (module, require) {' },
      footer: { js: '})' },
      supported: { 'dynamic-import': false },
      plugins: [dropUnusedImports],
    }),
    build({
      ...COMMON,
      entryPoints: ['bin/with-tui.ts'],
      outfile: 'dist/tui.cjs',
      // Ink awaits at the top of its modules, which esbuild takes in this format alone.
      format: 'esm',
      banner: { js: '(function (bundle, require) {"use strict";' },
      footer: { js: '})' },
      define: { ...COMMON.define, 'import.meta.url': '""' },
      supported: { 'dynamic-import': false },
      plugins: [dropUnusedImports, requiredBuiltins, yogaWithoutFetch],
    }),
    // Built together, so that the error classes that they throw at each other exist once.
    build({
      ...MODULES,
      entryPoints: {
        cli: 'cli/run.ts',
        completion: 'cli/completion.ts',
        platform: 'src/platform/commands.ts',
      },
      outdir: 'dist/parts',
      splitting: true,
      plugins: [dropUnusedImports],
    }),
    build({
      ...MODULES,
      entryPoints: ['src/platform/server-process.ts'],
      outfile: 'dist/server.js',
      plugins: [embeddedTables],
    }),
  ]);
  return results.flatMap(({ metafile }) => metafile ?? []);
}

// Vite reads this, and would otherwise ship React's development build from a developer's shell.
process.env.NODE_ENV = 'production';
await rm(DIST, { recursive: true, force: true });
const [metafiles] = await Promise.all([
  buildNodeParts(),
  buildWeb({ configFile: join(ROOT, 'web/vite.config.ts') }),
]);
await Promise.all(
  ['dist/cli.cjs', 'dist/tui.cjs'].map((bundle) =>
    run({ program: process.execPath, args: ['scripts/bytecode.js', bundle], cwd: ROOT }),
  ),
);
const bundled = metafiles.flatMap(({ inputs }) => Object.keys(inputs));
const webNotices = await readFile(join(DIST, 'web/licences.md'), 'utf8');
await writeFile(
  join(DIST, 'THIRD-PARTY-LICENCES.md'),
  `${await licenceNotices(ROOT, bundled)}\n${webNotices}`,
);
