import { siteSubject } from '../../src/core/actions/subjects.ts';
import { sitesApi } from '../../src/core/api/sites.ts';
import { parameter, type Command, type CommandContext } from '../command.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { relayFrames } from '../output/frames.ts';

async function exec(context: CommandContext): Promise<number> {
  const { io, given } = context;
  const { client } = await context.session();
  const site = await resolveTarget(context, siteSubject);
  const input = { siteId: site.id, command: given.command as string[] };
  const answer = await client.call(sitesApi.exec, input, { body: io.stdin });
  return relayFrames(io, answer);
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
