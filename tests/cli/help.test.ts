import { expect, it } from 'vitest';
import { buildManifest } from '../../cli/manifest.ts';
import { runProgram } from '../../cli/program.ts';
import { PANEL, run, runPanel } from '../support/commands.ts';

const manifest = await buildManifest('0');

/** The words after `panel` in a shell line, up to a pipe or redirection. */
function wordsOf(example) {
  const [, line] = /\bpanel ([^<>|)]*)/.exec(example);
  return line.match(/'[^']*'|\S+/g).map((word) => word.replace(/^'|'$/g, ''));
}

it.each(manifest.commands.filter(({ name }) => name !== 'completion'))(
  'the examples of `panel $name` parse as that command',
  async ({ name, examples }) => {
    expect(examples.length).toBeGreaterThan(0);
    for (const example of examples) {
      let chosen;
      await runProgram(
        manifest,
        wordsOf(example),
        process,
        async (invocation) => (chosen = invocation.name),
      );
      expect(chosen, example).toBe(name);
    }
  },
);

it('shows help, with examples, where there is no terminal', async () => {
  const { code, stdout } = await runPanel([]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/Usage: panel[^]*bolts[^]*Examples:/);
});

it.each([
  ['panel sit', 'sites'],
  ['panel sites ins', 'install-wordpress'],
  ['panel bolts create x --word', '--wordpress'],
  ['panel sites update x --state sta', 'staging'],
])('bash completes `%s` with %s', async (line, word) => {
  const script = `panel() { '${process.execPath}' '${PANEL}' "$@"; }
    source /usr/share/bash-completion/bash_completion
    source <(panel completion bash)
    COMP_LINE=$1 COMP_POINT=\${#1} COMP_WORDS=($1); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
    $(complete -p panel | sed -E 's/.*-F (\\S+).*/\\1/')
    echo "\${COMPREPLY[@]}"`;
  expect((await run('bash', ['-c', script, 'bash', line])).stdout.trim()).toBe(word);
});
