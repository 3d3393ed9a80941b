import { existsSync } from 'node:fs';
import { DEBIAN_WORDPRESS, isUrl } from '../wordpress/source.ts';
import type { Check } from './check.ts';

export const wordpressCheck: Check = {
  name: 'WordPress source',
  run({ wordpressSource: source }) {
    if (source === 'latest') return "wordpress.org's latest release";
    if (source === 'debian') {
      if (existsSync(DEBIAN_WORDPRESS)) return "Debian's package";
      return { problem: "Debian's wordpress package is not installed.", fix: 'Run `panel setup`.' };
    }
    if (isUrl(source) || existsSync(source)) return source;
    return {
      problem: `${source} does not exist.`,
      fix: 'Set wordpressSource to latest, debian, a folder, an archive or a URL.',
    };
  },
};
