import { purgeEverything, setCacheMode } from '../../src/core/actions/cache.ts';
import { UsageError } from '../../src/terminal/errors.ts';
import { actionCommand } from '../builders/action-command.ts';
import type { Command } from '../command.ts';

const purge = actionCommand(purgeEverything);

export const commands: Command[] = [
  actionCommand(setCacheMode),
  {
    ...purge,
    summary: "Empty a site's cache",
    run(context) {
      if (!context.given.all) throw new UsageError('Say what to purge: --all purges everything.');
      return purge.run(context);
    },
  },
];
