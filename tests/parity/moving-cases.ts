import { domainScene } from './domain-cases.ts';
import { becomes } from './scenes.ts';

export const MOVING_CASES = {
  'domains.makePrimary': async (platform) =>
    becomes(await domainScene(platform), { isPrimary: true }),
};
