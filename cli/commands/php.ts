import {
  disableExtensions,
  enableExtensions,
  reloadSite,
  resetOpcache,
  setErrorLog,
  setPhpMemory,
  setPhpVersion,
  setPhpWorkers,
  setUploadLimit,
} from '../../src/core/actions/php.ts';
import { setTimeZone } from '../../src/core/actions/sites.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { phpApi } from '../../src/core/api/php.ts';
import { extensionsView, phpView } from '../../src/core/views/speed.ts';
import { actionCommand } from '../builders/action-command.ts';
import { updateCommand } from '../builders/update-command.ts';
import { showCommand } from '../builders/view-commands.ts';
import type { Command, CommandContext } from '../command.ts';
import { YES_FLAG } from '../input/confirm.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { OUTPUT_FLAGS, printRows } from '../output/print.ts';

const set = updateCommand("Change a site's PHP", [
  setPhpVersion,
  setPhpMemory,
  setUploadLimit,
  setTimeZone,
  setErrorLog,
]);

async function listExtensions(context: CommandContext): Promise<void> {
  const { client } = await context.session();
  const { id: siteId } = await resolveTarget(context, siteSubject);
  await printRows(
    context,
    { view: extensionsView },
    (await client.call(phpApi.available, { siteId })).phpExtensions,
  );
}

export const commands: Command[] = [
  { ...showCommand('php show', siteSubject, phpView), summary: "Show a site's PHP settings" },
  {
    ...set,
    parameters: [...set.parameters, YES_FLAG],
    examples: [
      'panel php set --site my-shop --version 8.3 --yes',
      'panel php set --site my-shop --memory 256 --upload-size 64',
    ],
  },
  {
    name: 'php extensions list',
    summary: "List the extensions of a site's PHP",
    parameters: [...subjectParameters(siteSubject, false), ...OUTPUT_FLAGS],
    examples: ['panel php extensions list --site my-shop'],
    run: listExtensions,
  },
  actionCommand(enableExtensions),
  actionCommand(disableExtensions),
  updateCommand("Change a site's PHP workers. For staff; an empty value is the default", [
    setPhpWorkers,
  ]),
  actionCommand(resetOpcache),
  { ...actionCommand(reloadSite), summary: "Write a site's config again and start its PHP anew" },
];
