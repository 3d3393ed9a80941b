import { join } from 'node:path';
import { expect } from 'vitest';
import { OLD_DUMP, packed, smallWordpress } from '../support/old-sites.ts';
import { textAt } from '../support/visit.ts';
import { domainScene } from './domain-cases.ts';
import { becomes, siteScene } from './scenes.ts';

export const MOVING_CASES = {
  async 'moving.import'(platform) {
    const scene = await siteScene(platform, { files: { 'index.html': 'replaced' } });
    const file = packed(platform, smallWordpress(), 'tar -czf $0 .');
    const dump = join(packed(platform, { 'dump.sql': OLD_DUMP }), 'dump.sql');
    const { internalUrl } = scene.row;
    return {
      ...scene,
      values: { file, dump, skipBackup: true },
      question: 'This replaces the files',
      check: async () => expect(JSON.parse(await textAt(internalUrl))[0]).toBe(internalUrl),
    };
  },
  'domains.makePrimary': async (platform) =>
    becomes(await domainScene(platform), { isPrimary: true }),
};
