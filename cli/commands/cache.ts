import {
  endDevMode,
  purgeEverything,
  purgePages,
  purgeTags,
  setCacheMode,
  startDevMode,
} from '../../src/core/actions/cache.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { DEV_MODE_HOURS } from '../../src/core/rules/cache.ts';
import { cacheView } from '../../src/core/views/speed.ts';
import { UsageError } from '../../src/terminal/errors.ts';
import { actionCommand, exampleOf, runAction } from '../builders/action-command.ts';
import { showCommand } from '../builders/view-commands.ts';
import type { Command } from '../command.ts';
import { isGiven } from '../input/fields.ts';

const purge = {
  ...purgePages,
  fields: [...purgeTags.fields, ...purgePages.fields].map((field) => ({
    ...field,
    optional: true as const,
  })),
  command: purgeEverything.command,
};

export const commands: Command[] = [
  {
    ...showCommand('cache show', siteSubject, cacheView),
    summary: "Show a site's cache mode and dev mode",
  },
  actionCommand(setCacheMode),
  { ...actionCommand(startDevMode), summary: `Cache nothing for ${DEV_MODE_HOURS} hours` },
  actionCommand(endDevMode),
  {
    ...actionCommand({ ...purge, label: purgeEverything.label }),
    summary: "Purge a site's cache, or a part of it",
    examples: [
      exampleOf(purgeEverything),
      'panel purge --site my-shop --tag post-1 lists --prefix /blog/',
    ],
    run(context) {
      if (context.given.all) return runAction(context, purgeEverything);
      if (purge.fields.some((field) => isGiven(context, field))) return runAction(context, purge);
      throw new UsageError('Say what to purge: --all, --tag, --url, --prefix or --host.');
    },
  },
];
