import type { CommandHelp, Parameter } from '../../cli/command.ts';
import { buildManifest } from '../../cli/manifest.ts';
import { blocks, code, sentences, table } from './markdown.ts';

function parameterRow({ syntax, description, choices }: Parameter): string[] {
  return [
    code(syntax),
    sentences(description, choices && `One of ${choices.map(code).join(', ')}`),
  ];
}

function commandSection({ name, summary, parameters, examples }: CommandHelp): string {
  return blocks(
    `## panel ${name}`,
    `${summary}.`,
    table(['Parameter', 'Meaning'], parameters.map(parameterRow)),
    ['```sh', ...examples, '```'].join('\n'),
  );
}

export async function cliReference(): Promise<string> {
  const { commands } = await buildManifest('');
  return blocks(
    '# Commands',
    'What all commands share, such as targets, output and exit codes, is in [The CLI and the TUI](../terminal.md).',
    ...commands.map(commandSection),
  );
}
