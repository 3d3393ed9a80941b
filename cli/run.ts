import { UsageError } from '../src/terminal/errors.ts';
import type { Io } from '../src/terminal/io.ts';
import { textOf, type Joined } from '../src/terminal/joined.ts';
import type { Session } from '../src/terminal/session.ts';
import { AREAS } from './areas.ts';
import { reportFailure } from './failure.ts';
import type { Invocation } from './program.ts';

const WITHOUT_SESSION = /^(tui|serve|agent|setup|doctor|platform|login|logout|signup|context)\b/;

export async function runCommand(
  { area, name, given }: Invocation,
  io: Io,
  joined: Joined,
): Promise<number> {
  const customer = textOf(given, 'as');
  let opening: Promise<Session> | undefined;
  const open = async (): Promise<Session> => {
    const { findTarget, openSession } = await import('../src/terminal/session.ts');
    const own = await openSession(await findTarget(io.env, textOf(given, 'context')));
    return customer === undefined
      ? own
      : (await import('./acting.ts')).actingSession(own, customer, io);
  };
  try {
    if (customer !== undefined && WITHOUT_SESSION.test(name))
      throw new UsageError(`--as does not apply to \`panel ${name}\`.`);
    const command = (await AREAS[area]()).commands.find((candidate) => candidate.name === name);
    return (await command?.run({ given, io, joined, session: () => (opening ??= open()) })) ?? 0;
  } catch (error) {
    return reportFailure(error, io);
  }
}
