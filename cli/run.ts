import type { Io } from '../src/terminal/io.ts';
import { textOf, type Joined } from '../src/terminal/joined.ts';
import type { Session } from '../src/terminal/session.ts';
import { AREAS } from './areas.ts';
import { reportFailure } from './failure.ts';
import type { Invocation } from './program.ts';

export async function runCommand(
  { area, name, given }: Invocation,
  io: Io,
  joined: Joined,
): Promise<number> {
  let opening: Promise<Session> | undefined;
  const open = async (): Promise<Session> => {
    const { findTarget, openSession } = await import('../src/terminal/session.ts');
    return openSession(await findTarget(io.env, textOf(given, 'context')));
  };
  try {
    const command = (await AREAS[area]()).commands.find((candidate) => candidate.name === name);
    return (await command?.run({ given, io, joined, session: () => (opening ??= open()) })) ?? 0;
  } catch (error) {
    return reportFailure(error, io);
  }
}
