import { boltSubject, siteSubject } from '../../src/core/actions/subjects.ts';
import { databasesApi, type Database } from '../../src/core/api/databases.ts';
import { listAll } from '../../src/core/client/paging.ts';
import { databasesView } from '../../src/core/views/databases.ts';
import type { Command, CommandContext } from '../command.ts';
import { resolveTarget, subjectFlag } from '../input/targets.ts';
import { OUTPUT_FLAGS, printRows } from '../output/print.ts';

async function databasesOf(context: CommandContext): Promise<Database[]> {
  const { client } = await context.session();
  if (context.given.site !== undefined) {
    const site = await resolveTarget(context, siteSubject);
    return listAll(client, databasesApi.listInSite, { siteId: site.id });
  }
  const bolt = await resolveTarget(context, boltSubject);
  return listAll(client, databasesApi.listInBolt, { boltId: bolt.id });
}

export const commands: Command[] = [
  {
    name: 'db list',
    summary: 'List the databases of a Bolt, or those that a site uses',
    parameters: [subjectFlag(boltSubject), subjectFlag(siteSubject), ...OUTPUT_FLAGS],
    examples: ['panel db list --bolt my-shop'],
    run: async (context) => printRows(context, { view: databasesView }, await databasesOf(context)),
  },
];
