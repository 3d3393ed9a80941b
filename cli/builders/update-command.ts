import type { Action, Field, Identified } from '../../src/core/actions/action.ts';
import { flagName } from '../../src/core/actions/command-line.ts';
import { UsageError } from '../../src/terminal/errors.ts';
import type { Command } from '../command.ts';
import { isGiven } from '../input/fields.ts';
import { actionCommand, exampleOf, runAction } from './action-command.ts';

type Slices<Row> = readonly [Action<Row>, ...Action<Row>[]];

function merged<Row>(
  actions: Slices<Row>,
  isWanted: (field: Field) => boolean = () => true,
): Action<Row> {
  return {
    ...actions[0],
    fields: actions.flatMap((action) => action.fields).filter(isWanted),
    success: (result, row) => actions.map((action) => action.success(result, row)).join(' '),
  };
}

/** One command for several slices of the same operation. Those whose flags are given go as one call. */
export function updateCommand<Row extends Identified>(
  summary: string,
  actions: Slices<Row>,
): Command {
  const whole = merged(actions);
  return {
    ...actionCommand(whole),
    summary,
    examples: actions.map((action) => exampleOf({ ...action, command: whole.command })),
    run(context) {
      const [first, ...rest] = actions.filter(({ fields }) =>
        fields.some((f) => isGiven(context, f)),
      );
      if (first)
        return runAction(
          context,
          merged([first, ...rest], (field) => isGiven(context, field)),
        );
      const flags = whole.fields.map((field) => `--${flagName(field.name, field)}`);
      throw new UsageError(`Say what to change: ${flags.join(', ')}.`);
    },
  };
}
