import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';

/** The licence texts of the packages that these bundled files came from. */
export async function licenceNotices(root: string, files: readonly string[]): Promise<string> {
  const folders = files.flatMap(
    (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
  );
  const notices = [...new Set(folders)].sort().map(async (folder) => {
    const read = (name: string): Promise<string> => readFile(join(root, folder, name), 'utf8');
    const { name, license } = JSON.parse(await read('package.json')) as Record<string, string>;
    const file = (await readdir(join(root, folder))).find((entry) =>
      /^licen[cs]e(\.|-|$)/i.test(entry),
    );
    return `## ${name} (${license})\n\n${file ? (await read(file)).trim() : ''}\n`;
  });
  return `# Packages bundled in Bolt Panel\n\n${(await Promise.all(notices)).join('\n')}`;
}
