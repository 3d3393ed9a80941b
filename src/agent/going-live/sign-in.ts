import { parseJson } from '../../core/client/transport.ts';
import { sitePaths } from '../../core/rules/site-paths.ts';
import { printable } from '../../core/rules/text.ts';
import { goingLiveOperations } from '../../host/going-live.ts';
import type { AgentInput, AgentOutput } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { runtimeOf } from '../php/runtimes.ts';
import { HANDED_FOLDER } from '../sandbox/handed-folder.ts';
import { handToSite } from '../sandbox/site-config.ts';
import type { Stack } from '../stack.ts';
import { SIGN_IN_FILE } from './sign-in-script.ts';
import signInScript from './sign-in.php?raw';
import ticketScript from './ticket.php?raw';

const TICKET_FILE = 'wp-ticket.php';

export async function allowWordpressSignIn(
  { machine, sandboxes }: Stack,
  spec: SiteSpec,
  input: AgentInput<'allowWordpressSignIn'>,
  signal: AbortSignal,
): Promise<AgentOutput<'allowWordpressSignIn'>> {
  await handToSite(machine, spec, { [SIGN_IN_FILE]: signInScript, [TICKET_FILE]: ticketScript });
  const args = [
    '-d',
    'error_reporting=E_ERROR|E_PARSE|E_COMPILE_ERROR',
    `${HANDED_FOLDER}/${TICKET_FILE}`,
    sitePaths(spec.key).webRoot,
  ];
  const php = { program: runtimeOf(machine, spec).cli, args };
  const { stdout, stderr } = await sandboxes.tryRun(spec, php, {
    input: JSON.stringify(input),
    signal,
  });
  const answer = goingLiveOperations.allowWordpressSignIn.output.safeParse(
    parseJson(stdout.split('\n').at(-1) ?? ''),
  );
  const said = printable(stderr.trim().split('\n')[0] ?? '').slice(0, 300);
  return (
    answer.data ?? {
      failure: `WordPress does not start. ${said || 'See its wp-config.php and the PHP log.'}`,
    }
  );
}
