import {
  deleteDomain,
  domainRouting,
  domainSubject,
  recordFacts,
} from '../../src/core/actions/domains.ts';
import { boltSubject, siteSubject } from '../../src/core/actions/subjects.ts';
import { domainsApi } from '../../src/core/api/domains.ts';
import { domainsView } from '../../src/core/views/domains.ts';
import { actionCommand } from '../builders/action-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
import { EXIT, type Command, type CommandContext } from '../command.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { OUTPUT_FLAGS, printData, printFacts, tell, wantsData } from '../output/print.ts';
import { addDomainCommand } from './domains-add.ts';

async function check(context: CommandContext): Promise<number> {
  const { client } = await context.session();
  const domain = await resolveTarget(context, domainSubject);
  const routing = await domainRouting(client, domain);
  tell(context.io, routing.message);
  if (wantsData(context))
    await printData(context, { id: domain.id, name: domain.name, ...routing });
  else await printFacts(context.io, recordFacts(routing.records));
  return routing.isActive ? 0 : EXIT.failed;
}

export const commands: Command[] = [
  listCommand({
    name: 'domains list',
    operation: domainsApi.list,
    view: domainsView,
    within: [boltSubject, siteSubject],
  }),
  showCommand('domains show', domainSubject, domainsView),
  addDomainCommand,
  {
    name: 'domains check',
    summary: 'Check whether a domain points to its site; exits 1 if not',
    parameters: [...subjectParameters(domainSubject, true), ...OUTPUT_FLAGS],
    examples: ['panel domains check example.com'],
    run: check,
  },
  actionCommand(deleteDomain, { confirmation: 'typed' }),
];
