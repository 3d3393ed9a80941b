import { importSite } from '../../src/core/actions/moving.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { movingApi } from '../../src/core/api/moving.ts';
import { UsageError } from '../../src/terminal/errors.ts';
import { actionCommand } from '../builders/action-command.ts';
import type { Command } from '../command.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { OUTPUT_FILE_FLAG, writeDownload } from '../output/download.ts';

const importCommand = actionCommand(importSite, { confirmation: 'yes' });

export const commands: Command[] = [
  {
    ...importCommand,
    summary: 'Move a site in from a folder, zip or tar. If it fails, nothing changes',
    examples: [
      'panel sites import public_html.zip --dump database.sql --site my-shop',
      'panel sites import ./old-site --site my-shop --yes',
    ],
    run(context) {
      const { file, dump } = context.given;
      if (file === '-' && dump === '-')
        throw new UsageError('Only one of the files and the dump can come from stdin.');
      return importCommand.run(context);
    },
  },

  {
    name: 'sites export',
    summary:
      "Write a site's files and databases as a gzipped tar to a pipe, or on a terminal to a file",
    parameters: [...subjectParameters(siteSubject, true), OUTPUT_FILE_FLAG],
    examples: ['panel sites export my-shop --output my-shop.tar.gz'],
    async run(context) {
      const { client } = await context.session();
      const { id: siteId } = await resolveTarget(context, siteSubject);
      await writeDownload(context, await client.call(movingApi.export, { siteId }));
    },
  },
];
