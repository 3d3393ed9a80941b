import { sendKeptMail, sendTestMail, siteMailSubject } from '../../src/core/actions/site-mail.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { siteMailApi } from '../../src/core/api/site-mail.ts';
import { mailNotice } from '../../src/core/rules/site-mail.ts';
import { printable } from '../../src/core/rules/text.ts';
import { siteMailView, whyNoText } from '../../src/core/views/site-mail.ts';
import { actionCommand, confirmedByYes } from '../builders/action-command.ts';
import { listCommand } from '../builders/view-commands.ts';
import type { Command, CommandContext } from '../command.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { OUTPUT_FLAGS, printRow, tell, wantsData } from '../output/print.ts';

async function show(context: CommandContext): Promise<void> {
  const mail = await resolveTarget(context, siteMailSubject);
  await printRow(context, { view: siteMailView }, mail);
  if (wantsData(context)) return;
  if (mail.text === undefined) return tell(context.io, whyNoText(mail));
  context.io.stdout.write(`\n${mail.text.trimEnd().split('\n').map(printable).join('\n')}\n`);
}

const list = listCommand({
  name: 'mail list',
  operation: siteMailApi.list,
  view: siteMailView,
  of: siteSubject,
  defaultLimit: 100,
});

export const commands: Command[] = [
  {
    ...list,
    async run(context) {
      await list.run(context);
      if (!wantsData(context))
        tell(context.io, mailNotice(await resolveTarget(context, siteSubject)));
    },
  },
  {
    name: 'mail show',
    summary: siteMailApi.show.summary,
    parameters: [...subjectParameters(siteMailSubject, true), ...OUTPUT_FLAGS],
    examples: ['panel mail show 12 --site my-shop'],
    run: show,
  },
  { ...actionCommand(sendTestMail), summary: siteMailApi.test.summary },
  {
    ...confirmedByYes(sendKeptMail),
    summary: siteMailApi.send.summary,
    examples: ['panel mail send 12 --site my-shop --yes'],
  },
];
