// tsc and ESLint on one TypeScript program, since working out the types is most of the time of each.
import { ESLint } from 'eslint';
import { join } from 'node:path';
import ts from 'typescript';
import { SOURCE } from '../eslint.config.js';
import { ROOT } from './checkout.js';

function loadProgram() {
  const { config, error } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile);
  const { fileNames, options, errors } = ts.parseJsonConfigFileContent(config, ts.sys, ROOT);
  const host = ts.createCompilerHost(options);
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors;
  const configFileParsingDiagnostics = error ? [error] : errors;
  const program = ts.createProgram({
    rootNames: fileNames,
    options,
    host,
    configFileParsingDiagnostics,
  });
  return { program, host };
}

const { program, host } = loadProgram();
const typeErrors = ts.getPreEmitDiagnostics(program);
process.stdout.write(ts.formatDiagnostics(typeErrors, host));

const parserOptions = { projectService: false, programs: [program] };
const eslint = new ESLint({
  cwd: ROOT,
  overrideConfig: { files: SOURCE, languageOptions: { parserOptions } },
});
const results = await eslint.lintFiles('.');
process.stdout.write(await (await eslint.loadFormatter()).format(results));

if (typeErrors.length > 0 || results.some(({ errorCount }) => errorCount > 0)) process.exitCode = 1;
