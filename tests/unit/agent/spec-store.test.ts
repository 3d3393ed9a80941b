import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SpecStore } from '../../../src/agent/spec-store.ts';
import { boltSpec, siteSpec } from '../../../src/host/specs.ts';
import { removeFolder, scratchFolder } from '../../support/folders.ts';

const spec = (revision) => ({ id: 1, revision, databases: [] });
const fine = async () => {};

function newStore() {
  const folder = scratchFolder();
  onTestFinished(() => removeFolder(folder));
  return { folder, store: new SpecStore(folder) };
}

test('an older revision is refused, and the same one may come again', async () => {
  const { store } = newStore();
  await store.replace(spec(2), fine, fine);
  await store.replace(spec(2), fine, fine);
  await expect(store.replace(spec(1), fine, fine)).rejects.toThrow('Revision 1 is older than 2');
});

test('a failure brings back the spec that served, in memory and on disk', async () => {
  const { store, folder } = newStore();
  const undo = vi.fn(fine);
  await store.replace(spec(1), fine, fine);
  await expect(store.replace(spec(2), () => Promise.reject(new Error('No')), undo)).rejects.toThrow(
    'No',
  );
  expect(undo).toHaveBeenCalledWith(spec(1));
  expect(readdirSync(folder)).toEqual(['1.json']);

  writeFileSync(join(folder, '2.json'), '{"id": 2, "rev');
  const log = { error: vi.fn() };
  const reopened = new SpecStore(folder);
  await reopened.load(boltSpec, log);
  expect([store.revisions(), reopened.revisions()]).toEqual([{ 1: 1 }, { 1: 1 }]);
  expect(log.error).toHaveBeenCalledOnce();
});

test.each([
  { key: '../../etc_1/x_1' },
  { user: 'a-1:x:0' },
  { internalDomain: 'a.localhost\n' },
  { domains: [{ name: 'a.localhost', certificate: '\nshutdown frontend visitors\n' }] },
])('a site spec with %j is not valid', (change) => {
  const valid = {
    id: 1,
    revision: 1,
    key: 'a_1/a_1',
    user: 'a-1',
    internalDomain: 'a-1.localhost',
    domains: [],
    cacheMode: 'all',
    php: { memoryLimit: 64 },
  };
  expect(
    [valid, { ...valid, ...change }].map((candidate) => siteSpec.safeParse(candidate).success),
  ).toEqual([true, false]);
});
