import { makePrimary } from '../../src/core/actions/primary-domain.ts';
import {
  createSite,
  deleteSite,
  deleteSiteWithoutBackup,
  NO_API_KEY,
  refreshApiKey,
  renameSite,
  setSiteState,
  setTimeZone,
} from '../../src/core/actions/sites.ts';
import { boltSubject, siteSubject } from '../../src/core/actions/subjects.ts';
import {
  installWordpress,
  optimizeWordpress,
  showWordpressPassword,
} from '../../src/core/actions/wordpress.ts';
import { sitesApi } from '../../src/core/api/sites.ts';
import { sitesView } from '../../src/core/views/sites.ts';
import { NoMatchError } from '../../src/terminal/errors.ts';
import { actionCommand, deletionCommand } from '../builders/action-command.ts';
import { updateCommand } from '../builders/update-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
import type { Command } from '../command.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';

export const commands: Command[] = [
  listCommand({
    name: 'sites list',
    operation: sitesApi.list,
    view: sitesView,
    within: [boltSubject],
  }),
  showCommand('sites show', siteSubject, sitesView),
  actionCommand(createSite, {
    existing: async (client, { title }, bolt) =>
      (await client.call(sitesApi.list, { boltId: bolt.id, name: String(title) })).rows[0],
  }),
  updateCommand("Change a site's name, state or time zone", [
    renameSite,
    setSiteState,
    setTimeZone,
  ]),
  {
    name: 'sites api-key show',
    summary: "Print a site's API key",
    parameters: subjectParameters(siteSubject, true),
    examples: ['panel sites api-key show my-shop'],
    async run(context) {
      const { apikey } = await resolveTarget(context, siteSubject);
      if (!apikey)
        throw new NoMatchError(`${NO_API_KEY}. Only those who may run code in the site see it.`);
      context.io.stdout.write(`${apikey}\n`);
    },
  },
  actionCommand(refreshApiKey, { confirmation: 'yes' }),
  actionCommand(makePrimary, { confirmation: 'yes' }),
  deletionCommand(deleteSite, deleteSiteWithoutBackup),
  actionCommand(installWordpress),
  { ...actionCommand(optimizeWordpress), summary: sitesApi.optimizeWordpress.summary },
  actionCommand(showWordpressPassword),
];
