import type { Field, Values } from '../../src/core/actions/action.ts';
import { acknowledgeAlert } from '../../src/core/actions/alerts.ts';
import { blockAgent, blockIp, unblockAgent, unblockIp } from '../../src/core/actions/blocks.ts';
import { SERVER_FIELD } from '../../src/core/actions/servers.ts';
import { alertsApi } from '../../src/core/api/alerts.ts';
import { auditApi } from '../../src/core/api/audit.ts';
import { blocksApi, type Block } from '../../src/core/api/blocks.ts';
import { cloudApi } from '../../src/core/api/cloud.ts';
import { mailApi } from '../../src/core/api/mail.ts';
import { standingsApi } from '../../src/core/api/standings.ts';
import type { Client } from '../../src/core/client/client.ts';
import type { ListOperation } from '../../src/core/client/paging.ts';
import { ALERT_COUNTS, alertsView, TOTALS } from '../../src/core/views/alerts.ts';
import { auditView } from '../../src/core/views/audit.ts';
import { agentBlocksView, ipBlocksView } from '../../src/core/views/blocks.ts';
import { shieldView } from '../../src/core/views/cloud.ts';
import { mailView } from '../../src/core/views/mail.ts';
import { standingsView } from '../../src/core/views/standings.ts';
import { TOP_LISTS, topNotice, topSpanText } from '../../src/core/views/top.ts';
import { actionCommand } from '../builders/action-command.ts';
import { listCommand } from '../builders/view-commands.ts';
import type { Command, CommandContext } from '../command.ts';
import { fieldParameters, readFields } from '../input/fields.ts';
import {
  OUTPUT_FLAGS,
  printCells,
  printData,
  printFacts,
  printRows,
  tell,
  wantsData,
} from '../output/print.ts';

const TOP_FIELDS: readonly Field[] = [
  { name: 'minutes', label: 'How many minutes back', kind: 'text', initial: '5' },
  { name: 'limit', label: 'How many of each', kind: 'text', initial: '20' },
  SERVER_FIELD,
];

async function printTop(context: CommandContext): Promise<void> {
  const { io } = context;
  const { client } = await context.session();
  const top = await client.call(cloudApi.top, await readFields(context, TOP_FIELDS));
  if (wantsData(context)) return printData(context, top);
  for (const { key, view } of TOP_LISTS) {
    // In a pipe, the first cell says which list a row is from.
    const rows = top[key].map((row) => [
      ...(io.stdout.isTTY ? [] : [{ text: key }]),
      ...view.columns.map((column) => ({ text: column.text(row), dim: column.dim })),
    ]);
    await printCells(
      io,
      rows,
      view.columns.map(({ label }) => label.toUpperCase()),
    );
    if (io.stdout.isTTY) io.stdout.write('\n');
  }
  tell(io, topNotice(top) ?? `These are the requests of ${topSpanText(top.minutes)}.`);
}

function sameBlock(
  list: ListOperation<Block>,
  member: string,
): (client: Client, values: Values) => Promise<Block | undefined> {
  return async (client, values) =>
    (await client.call(list, { name: values[member] })).rows.find(
      ({ serverId }) => (serverId ?? 0) === Number(values.serverId ?? 0),
    );
}

async function printOverview(context: CommandContext): Promise<void> {
  const overview = await (await context.session()).client.call(cloudApi.overview, {});
  if (wantsData(context)) return printData(context, overview);
  await printFacts(
    context.io,
    [...TOTALS, ...ALERT_COUNTS].map((column) => ({
      label: column.label,
      value: column.text(overview),
    })),
  );
}

export const commands: Command[] = [
  {
    name: 'staff overview',
    summary: cloudApi.overview.summary,
    parameters: OUTPUT_FLAGS,
    examples: ['panel staff overview', 'panel staff overview --json'],
    run: printOverview,
  },
  listCommand({ name: 'staff alerts', operation: alertsApi.list, view: alertsView }),
  { ...actionCommand(acknowledgeAlert), summary: alertsApi.acknowledge.summary },
  {
    name: 'staff top',
    summary: cloudApi.top.summary,
    parameters: [
      ...TOP_FIELDS.flatMap((field) => fieldParameters(field, false, false)),
      ...OUTPUT_FLAGS,
    ],
    examples: ['panel staff top', 'panel staff top --minutes 1 --json'],
    run: printTop,
  },
  {
    name: 'staff shield',
    summary: cloudApi.shield.summary,
    parameters: OUTPUT_FLAGS,
    examples: ['panel staff shield'],
    async run(context) {
      const { client } = await context.session();
      const shield = await client.call(cloudApi.shield, {});
      const { rows: sites } = await client.call(standingsApi.list, {});
      if (wantsData(context)) return printData(context, { ...shield, sites });
      await printRows(context, { view: standingsView }, sites);
      tell(context.io, 'These are the worst. `panel security list` has all sites.');
      const facts = shieldView.columns.map((column) => ({
        label: column.label,
        value: column.text(shield),
      }));
      await printFacts(context.io, facts);
    },
  },
  listCommand({ name: 'staff ip-blocks list', operation: blocksApi.listIps, view: ipBlocksView }),
  actionCommand(blockIp, { existing: sameBlock(blocksApi.listIps, 'ipAddress') }),
  actionCommand(unblockIp),
  listCommand({
    name: 'staff user-agents list',
    operation: blocksApi.listAgents,
    view: agentBlocksView,
  }),
  actionCommand(blockAgent, { existing: sameBlock(blocksApi.listAgents, 'userAgent') }),
  actionCommand(unblockAgent),
  listCommand({ name: 'staff outbox', operation: mailApi.list, view: mailView, defaultLimit: 100 }),
  listCommand({
    name: 'staff audit',
    operation: auditApi.list,
    view: auditView,
    defaultLimit: 100,
    examples: [
      'panel staff audit --actor support@example.com --since 2027-01-01',
      'panel staff audit --customer shop@example.com --result refused --json',
    ],
  }),
];
