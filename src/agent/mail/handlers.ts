import { printable } from '../../core/rules/text.ts';
import { mailOperations } from '../../host/mail.ts';
import type { AgentInput, AgentOutput } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { CustomerFault, exitText } from '../faults.ts';
import type { StackHandlers } from '../handlers.ts';
import { runtimeOf } from '../php/runtimes.ts';
import type { Stack } from '../stack.ts';

const CALL_MAIL = `$mail = json_decode(stream_get_contents(STDIN), true);
function_exists('mail') && mail($mail['to'], $mail['subject'], $mail['text'], '', '-v') || exit(1);`;

/** Through the site's own PHP and settings, so that it fails when the site's mail would. */
async function sendTestMail(
  { machine, sandboxes }: Stack,
  spec: SiteSpec,
  mail: AgentInput<'sendTestMail'>,
  signal: AbortSignal,
): Promise<AgentOutput<'sendTestMail'>> {
  const php = { program: runtimeOf(machine, spec).cli, args: ['-r', CALL_MAIL] };
  const { code, stdout, stderr } = await sandboxes.tryRun(spec, php, {
    input: JSON.stringify(mail),
    signal,
  });
  if (code === 0) return { key: stdout.trim().slice(-36) };
  const said = printable(stderr.trim().replace(/^sendmail: /, '')).slice(-400);
  throw new CustomerFault(`The site's mail() failed. ${said || `PHP ${exitText(code)}.`}`);
}

export function mailHandlers(
  stack: Stack,
  requireSite: (siteId: number) => SiteSpec,
): Pick<StackHandlers, keyof typeof mailOperations> {
  return {
    pullMail: async (input) => ({ mails: await stack.postOffice.queue.pull(input) }),
    logMail({ siteId, key, text }) {
      if (stack.sites.get(siteId)) stack.postOffice.log(siteId, key, text);
      return {};
    },
    sendTestMail: (mail, signal) => sendTestMail(stack, requireSite(mail.siteId), mail, signal),
  };
}
