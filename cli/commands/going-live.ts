import type { Action } from '../../src/core/actions/action.ts';
import {
  goLive,
  lockSite,
  openWpAdmin,
  putOnHold,
  unlockSite,
} from '../../src/core/actions/going-live.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { goingLiveApi } from '../../src/core/api/going-live.ts';
import { holdNotice } from '../../src/core/rules/going-live.ts';
import { checklistView, stepRows } from '../../src/core/views/going-live.ts';
import { textOf } from '../../src/terminal/joined.ts';
import { confirmedByYes } from '../builders/action-command.ts';
import { parameter, type Command, type CommandContext } from '../command.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { OUTPUT_FLAGS, printData, printRows, tell, wantsData } from '../output/print.ts';

const SITE = subjectParameters(siteSubject, true);

async function checklist(context: CommandContext): Promise<void> {
  const { client } = await context.session();
  const site = await resolveTarget(context, siteSubject);
  await printRows(
    context,
    { view: checklistView },
    stepRows(await client.call(goingLiveApi.checklist, { siteId: site.id })),
  );
  tell(context.io, holdNotice(site));
}

/** The link stands alone on stdout, so that it can be handed to a browser. */
async function wpLogin(context: CommandContext): Promise<void> {
  const { client } = await context.session();
  const site = await resolveTarget(context, siteSubject);
  const link = await client.call(goingLiveApi.signInToWordpress, {
    siteId: site.id,
    user: textOf(context.given, 'user'),
  });
  tell(context.io, openWpAdmin.success(link, site));
  if (wantsData(context)) return printData(context, link);
  context.io.stdout.write(`${link.url}\n`);
}

export const commands: Command[] = [
  {
    name: 'sites checklist',
    summary: goingLiveApi.checklist.summary,
    parameters: [...SITE, ...OUTPUT_FLAGS],
    examples: ['panel sites checklist my-shop'],
    run: checklist,
  },
  ...[goLive, putOnHold, lockSite, unlockSite].map((action: Action) => ({
    ...confirmedByYes(action),
    summary: action.operation.summary,
  })),
  {
    name: openWpAdmin.command.name,
    summary: 'Print a link that signs in to wp-admin once',
    parameters: [
      ...SITE,
      parameter('--user <user>', "An administrator's name or email address"),
      ...OUTPUT_FLAGS,
    ],
    examples: ['panel sites wp-login my-shop'],
    run: wpLogin,
  },
];
