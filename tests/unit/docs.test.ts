import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { generatedPages } from '../../scripts/docs/pages.ts';
import { ROOT } from '../support/folders.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const docs = readdirSync(join(ROOT, 'docs'), { recursive: true })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

it.each(await generatedPages())('%s is what `npm run docs` writes', (path, text) => {
  expect(read(path)).toBe(text);
});

it.each(['README.md', 'CONTRIBUTING.md', ...docs])('%s links only to files that exist', (path) => {
  const targets = [...read(path).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(
    ([, target]) => target,
  );
  expect(targets.filter((target) => !existsSync(join(ROOT, dirname(path), target)))).toEqual([]);
});

it('the README lists every page', () => {
  expect(docs.filter((path) => !read('README.md').includes(`(${path})`))).toEqual([]);
});
