import { apiReference } from './api-reference.ts';
import { cliReference } from './cli-reference.ts';
import { blocks, GENERATED } from './markdown.ts';
import { settingsReference } from './settings-reference.ts';

/** The text of each generated page, by its path in the repository. */
export async function generatedPages(): Promise<[string, string][]> {
  const pages = {
    commands: await cliReference(),
    operations: apiReference(),
    settings: settingsReference(),
  };
  return Object.entries(pages).map(([name, text]) => [
    `docs/reference/${name}.md`,
    `${blocks(GENERATED, text)}\n`,
  ]);
}
