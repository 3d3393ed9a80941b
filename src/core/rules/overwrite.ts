import * as z from 'zod';
import { countOf, hasControlCharacters } from './text.ts';

export const NO_MULTISITE = 'WordPress multisite is not supported.';
export const NOT_ONTO_ITSELF = 'A site cannot be copied onto itself.';
export const NOTHING_CHOSEN = 'Choose at least one thing to copy.';

export const NOTHING_LOST =
  'The server has lost no site. That is noticed once its replacement has joined.';

export function lostSitesText(count: number): string {
  return `Its machine has lost the contents of ${countOf(count, 'site')}. Recover them from their backups.`;
}

export function whyNotUndoable({
  undo,
}: {
  undo: 'possible' | 'impossible' | 'begun' | 'done';
}): string | undefined {
  return {
    possible: undefined,
    impossible:
      'Only a completed copy can be undone, while the backup that came before it is kept.',
    begun: 'It is being undone.',
    done: 'It has been undone.',
  }[undo];
}

export const NEEDS_A_DATABASE =
  "This WordPress would go on using its source's database, since the target has none. Include the database.";

/**
 * As a path below the site's `site` folder. It may be typed from the web root, as `wp-content/uploads`,
 * from the home folder, as `~/site/private`, or in full.
 */
export const restorePath = z
  .string('Give a path')
  .trim()
  .max(1000, 'The path is too long.')
  .refine((path) => !hasControlCharacters(path), 'The path must be one line of plain text.')
  .transform((typed, context) => {
    const [, inSite] =
      /^(?:~\/site|\.?\/?site(?=\/public\b)|\/cust\/0\/\w+\/\w+(?:\/home)?\/site|\/kunder\/\w+\/\w+)(\/.*|$)/.exec(
        typed,
      ) ?? [];
    const parts = (inSite ?? typed).split('/').filter((part) => part !== '' && part !== '.');
    const path = (
      inSite !== undefined || parts[0] === 'public' ? parts : ['public', ...parts]
    ).join('/');
    if (parts.length > 0 && !parts.includes('..') && parts[0] !== '~') return path;
    context.addIssue('Give a path in the web root, as wp-content/uploads, or one below ~/site/.');
    return z.NEVER;
  });
