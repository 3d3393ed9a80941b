import * as z from 'zod';
import { printable } from '../../core/rules/text.ts';
import { isRoot } from '../../host/identities.ts';

const ASIDE = '~/site/not-served';

/** What each kind of finding means for the site's owner. */
const TEXTS = {
  guards: (paths) =>
    `The rules in ${paths} restrict access, and have no effect here: .htaccess files are not read. Check that nothing private is open.`,
  rules: (paths) =>
    `The rules in ${paths} have no effect here: .htaccess files are not read. Permalinks work without them; set up redirects in the panel.`,
  // An ordinary user's nginx owns the files, so no mode keeps it out.
  closed: (paths) =>
    isRoot()
      ? `Closed to visitors, as its .htaccess asked: ${paths}. PHP can still read it.`
      : `Open to visitors in spite of its .htaccess, since the panel does not run as root: ${paths}. Move what is private out of the web root.`,
  ini: (paths) =>
    `The old host's PHP settings are now in ${ASIDE}: ${paths}. Use the panel's instead.`,
  dropIn: (paths) =>
    `Caching drop-ins are now in ${ASIDE}, since they were set up for the old host: ${paths}. The panel has a cache of its own.`,
  private: (paths) =>
    `Dumps, archives and logs that anyone could have downloaded are now in ${ASIDE}: ${paths}.`,
  link: (paths) => `Links that lead out of the site, or nowhere, were left out: ${paths}.`,
  leftOut: (paths) => `Not part of the site, and left out: ${paths}.`,
  dumps: (paths) =>
    `There are several SQL files, so none was imported: ${paths}. Create a database and import the right one into it.`,
  newConfig: () => 'There was no wp-config.php, so a new one was written.',
  elementor: () =>
    "Elementor's style files still name the old address. Regenerate them under Elementor, Tools.",
} satisfies Record<string, (paths: string) => string>;

const KINDS = Object.keys(TEXTS) as (keyof typeof TEXTS)[];

export const findings = z.partialRecord(
  z.enum(KINDS),
  z.object({ count: z.int(), paths: z.array(z.string()) }),
);

export function notesOf(found: z.output<typeof findings>): string[] {
  return KINDS.flatMap((kind) => {
    const { count = 0, paths = [] } = found[kind] ?? {};
    const more = count > paths.length ? ` and ${count - paths.length} more` : '';
    return count > 0 ? printable(TEXTS[kind](paths.toSorted().join(', ') + more)) : [];
  });
}
