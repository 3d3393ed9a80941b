import { once } from 'node:events';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { sitesApi } from '../../src/core/api/sites.ts';
import { readFrames } from '../../src/core/client/frames.ts';

import { parameter, type Command, type CommandContext } from '../command.ts';
import { resolveTarget, subjectParameters } from '../input/targets.ts';

const BROKEN_OFF = 'The connection ended before the command did.';

async function exec(context: CommandContext): Promise<number> {
  const { io, given } = context;
  const { client } = await context.session();
  const site = await resolveTarget(context, siteSubject);
  const input = { siteId: site.id, command: given.command as string[] };
  const answer = await client.call(sitesApi.exec, input, { body: io.stdin });
  try {
    for await (const { channel, payload } of readFrames(answer)) {
      if (channel === 'exit') return payload[0] ?? 1;
      const stream = channel && io[channel];
      if (stream?.write(payload) === false) await once(stream, 'drain');
    }
  } catch (error) {
    throw new Error(BROKEN_OFF, { cause: error });
  }
  throw new Error(BROKEN_OFF);
}

export const commands: Command[] = [
  {
    name: 'exec',
    summary: "Run a command in a site's sandbox, from its web root",
    parameters: [
      parameter(
        '<command...>',
        'The program and its arguments. Stdin and the exit code pass through',
      ),
      ...subjectParameters(siteSubject, false),
    ],
    examples: [
      'panel exec --site my-shop -- php -v',
      'tar -cz -C build . | panel exec --site my-shop -- tar -xz',
    ],
    passThrough: true,
    run: exec,
  },
];
