import { createSite, deleteSite, renameSite, setSiteState } from '../../src/core/actions/sites.ts';
import { boltSubject, siteSubject } from '../../src/core/actions/subjects.ts';
import { installWordpress, showWordpressPassword } from '../../src/core/actions/wordpress.ts';
import { sitesApi } from '../../src/core/api/sites.ts';
import { sitesView } from '../../src/core/views/sites.ts';
import { actionCommand } from '../builders/action-command.ts';
import { updateCommand } from '../builders/update-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
import type { Command } from '../command.ts';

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
  updateCommand("Change a site's name or state", [renameSite, setSiteState]),
  actionCommand(deleteSite, { confirmation: 'typed' }),
  actionCommand(installWordpress),
  actionCommand(showWordpressPassword),
];
