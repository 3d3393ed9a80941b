import { domainSubject } from '../../src/core/actions/domains.ts';
import {
  addExemptPath,
  blockIpOnSite,
  deleteExemptPath,
  disableModule,
  editCountries,
  enableModule,
  lookUpVisitor,
  unblockIpOnSite,
} from '../../src/core/actions/protections.ts';
import { SECURITY_ADDON_ACTIONS } from '../../src/core/actions/security.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { protectionsApi } from '../../src/core/api/protections.ts';
import { securityApi } from '../../src/core/api/security.ts';
import { standingsApi } from '../../src/core/api/standings.ts';
import { listAll } from '../../src/core/client/paging.ts';
import { rangeIn } from '../../src/core/rules/addresses.ts';
import {
  countryListsView,
  exemptPathsView,
  modulesView,
  siteIpBlocksView,
} from '../../src/core/views/protections.ts';
import { offersView } from '../../src/core/views/security.ts';
import { checkLine, CHECKS, standingsView } from '../../src/core/views/standings.ts';
import { actionCommand, confirmedByYes } from '../builders/action-command.ts';
import { listCommand } from '../builders/view-commands.ts';
import type { Command, CommandContext } from '../command.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { OUTPUT_FLAGS, printData, printFacts, printRows, wantsData } from '../output/print.ts';

async function showAddons(context: CommandContext): Promise<void> {
  const { client } = await context.session();
  const { id: domainId } = await resolveTarget(context, domainSubject);
  await printRows(
    context,
    { view: offersView },
    (await client.call(securityApi.addons, { domainId })).addons,
  );
}

async function showStatus(context: CommandContext): Promise<void> {
  const { client } = await context.session();
  const { id: siteId } = await resolveTarget(context, siteSubject);
  const standing = await client.call(standingsApi.show, { siteId });
  if (wantsData(context)) return printData(context, standing);
  await printFacts(
    context.io,
    CHECKS.map((check) => ({ label: check.label, value: checkLine(check, standing) })),
  );
}

const siteList = { of: siteSubject };

export const commands: Command[] = [
  {
    name: 'security status',
    summary: standingsApi.show.summary,
    parameters: [...subjectParameters(siteSubject, true), ...OUTPUT_FLAGS],
    examples: ['panel security status my-shop'],
    run: showStatus,
  },
  listCommand({
    name: 'security list',
    operation: standingsApi.list,
    view: standingsView,
    defaultLimit: 100,
  }),
  {
    name: 'security addons',
    summary: securityApi.addons.summary,
    parameters: [...subjectParameters(domainSubject, true), ...OUTPUT_FLAGS],
    examples: ['panel security addons example.com'],
    run: showAddons,
  },
  ...SECURITY_ADDON_ACTIONS.map(confirmedByYes),
  listCommand({
    ...siteList,
    name: 'security ip-blocks list',
    operation: protectionsApi.listIps,
    view: siteIpBlocksView,
  }),
  actionCommand(blockIpOnSite, {
    async existing(client, { ipAddress }, site) {
      const q = rangeIn(String(ipAddress));
      const blocks = q ? await listAll(client, protectionsApi.listIps, { siteId: site.id, q }) : [];
      return blocks.find((block) => block.ipAddress === q);
    },
  }),
  actionCommand(unblockIpOnSite),
  listCommand({
    ...siteList,
    name: 'security countries list',
    operation: protectionsApi.listCountries,
    view: countryListsView,
  }),
  { ...actionCommand(editCountries), summary: protectionsApi.setCountries.summary },
  listCommand({
    ...siteList,
    name: 'security exempt-paths list',
    operation: protectionsApi.listPaths,
    view: exemptPathsView,
  }),
  actionCommand(addExemptPath),
  actionCommand(deleteExemptPath),
  { ...actionCommand(lookUpVisitor), summary: protectionsApi.lookUp.summary },
  listCommand({
    ...siteList,
    name: 'security modules list',
    operation: protectionsApi.listModules,
    view: modulesView,
  }),
  actionCommand(enableModule),
  actionCommand(disableModule),
];
