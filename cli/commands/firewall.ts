import type { Field } from '../../src/core/actions/action.ts';
import {
  allowEvent,
  domainSecuritySubject,
  firewallEventSubject,
  removeException,
  resetDomainSecurity,
  setFirewallMode,
} from '../../src/core/actions/firewall.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { firewallApi, type FirewallCounts } from '../../src/core/api/firewall.ts';
import { parseInput } from '../../src/core/api/inputs.ts';
import { FIREWALL_RANGES } from '../../src/core/rules/firewall.ts';
import {
  domainSecurityView,
  FIREWALL_MEASURES,
  firewallEventsView,
  firewallExceptionsView,
  NOT_COUNTED,
  ruleFacts,
} from '../../src/core/views/firewall.ts';
import { periodLabel } from '../../src/core/views/statistics.ts';
import type { View } from '../../src/core/views/view.ts';
import { actionCommand, confirmedByYes } from '../builders/action-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
import { parameter, type Command, type CommandContext } from '../command.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { OUTPUT_FLAGS, printCells, printData, tell, wantsData } from '../output/print.ts';
import type { Cell } from '../output/table.ts';

const DOMAIN_FILTER: Field = {
  name: 'domain',
  label: 'Only this domain',
  kind: 'text',
  optional: true,
};

function withDomainFilter<Row>(view: View<Row>): View<Row> {
  return { ...view, filters: [...(view.filters ?? []), DOMAIN_FILTER] };
}

async function history(context: CommandContext): Promise<void> {
  const { client } = await context.session();
  const {
    environmentId: siteId,
    domain,
    firewallMode,
  } = await resolveTarget(context, domainSecuritySubject);
  const asked = parseInput(firewallApi.history.input, {
    siteId,
    domain,
    range: context.given.range,
  });
  const answer = await client.call(firewallApi.history, asked);
  if (wantsData(context)) return printData(context, answer);
  const row = (label: string, counts: FirewallCounts): Cell[] => [
    { text: label, dim: true },
    ...FIREWALL_MEASURES.map(({ key, format }) => ({ text: format(counts[key]) })),
  ];
  await printCells(
    context.io,
    [
      ...answer.points.map((point) => row(periodLabel(point.time, answer.range), point)),
      row('Total', answer.totals),
    ],
    ['UTC', ...FIREWALL_MEASURES.map(({ label }) => label.toUpperCase())],
  );
  if (firewallMode === 'off') tell(context.io, NOT_COUNTED);
}

export const commands: Command[] = [
  listCommand({
    name: 'security firewall list',
    operation: firewallApi.domains,
    view: domainSecurityView,
    of: siteSubject,
  }),
  {
    ...showCommand('security firewall show', domainSecuritySubject, domainSecurityView),
    summary: firewallApi.show.summary,
  },
  {
    ...actionCommand(setFirewallMode),
    summary: "Set a domain's firewall to block, log only or off",
  },
  { ...confirmedByYes(resetDomainSecurity), summary: firewallApi.reset.summary },
  {
    name: 'security firewall history',
    summary: firewallApi.history.summary,
    parameters: [
      ...subjectParameters(domainSecuritySubject, true),
      parameter('--range <range>', 'How far back. Default: 24h', FIREWALL_RANGES),
      ...OUTPUT_FLAGS,
    ],
    examples: ['panel security firewall history example.com --range 7d'],
    run: history,
  },
  listCommand({
    name: 'security firewall events',
    operation: firewallApi.events,
    view: withDomainFilter(firewallEventsView),
    of: siteSubject,
    defaultLimit: 100,
  }),
  {
    ...showCommand('security firewall event', firewallEventSubject, firewallEventsView, ruleFacts),
    summary: firewallApi.event.summary,
    examples: ['panel security firewall event 12 --site my-shop'],
  },
  {
    ...confirmedByYes(allowEvent),
    summary: firewallApi.allow.summary,
    examples: ['panel security firewall allow 12 --site my-shop --yes'],
  },
  listCommand({
    name: 'security firewall exceptions',
    operation: firewallApi.exceptions,
    view: withDomainFilter(firewallExceptionsView),
    of: siteSubject,
  }),
  {
    ...actionCommand(removeException),
    summary: firewallApi.removeException.summary,
    examples: ['panel security firewall disallow 12 --site my-shop'],
  },
];
