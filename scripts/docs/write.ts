// `npm run docs`: writes the reference pages from the declarations that the program itself runs on.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { generatedPages } from './pages.ts';

for (const [path, text] of await generatedPages()) {
  await writeFile(join(import.meta.dirname, '../..', path), text);
}
