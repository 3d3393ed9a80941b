import {
  deleteOrder,
  fulfilOrder,
  orderAcd,
  orderFacts,
  orderSubject,
  resumeOrder,
  setCloudflareLock,
} from '../../src/core/actions/cdn.ts';
import { domainSubject } from '../../src/core/actions/domains.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { cdnApi } from '../../src/core/api/cdn.ts';
import type { Domain } from '../../src/core/api/domains.ts';
import { entryText, MOST_CDN_DOMAINS } from '../../src/core/rules/cdn.ts';
import { systemClock } from '../../src/core/rules/clock.ts';
import { SECOND } from '../../src/core/rules/dates.ts';
import { edgeLogView, ordersView } from '../../src/core/views/cdn.ts';
import { actionCommand, exampleOf, IF_NOT_EXISTS } from '../builders/action-command.ts';
import { updateCommand } from '../builders/update-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
import { parameter, type Command, type CommandContext } from '../command.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { lookUp, resolveTarget } from '../input/targets.ts';
import { printOutcome, TIMEOUT_FLAG, timeoutSignal } from '../output/outcome.ts';
import { OUTPUT_FLAGS, tell } from '../output/print.ts';

const WAIT_FOR_DNS = parameter('--wait-for-dns', 'Keep waiting while DNS records are missing');
const FOLLOW_FLAGS = [WAIT_FOR_DNS, TIMEOUT_FLAG, ...OUTPUT_FLAGS];

/** Waits while the server is at work on the order. It is pending (exit 8) until it is complete. */
async function follow(context: CommandContext, orderId: number): Promise<number> {
  const { client } = await context.session();
  const signal = timeoutSignal(context.given);
  const told = new Set<string>();
  for (;;) {
    const order = await client.call(cdnApi.show, { orderId });
    const isWorking = order.entries.some(({ status }) => status === 'in_progress');
    const waits = isWorking || (context.given.waitForDns && order.status === 'action_required');
    if (!waits || signal?.aborted) {
      const status = order.success ? 'done' : 'pending';
      return printOutcome(context, {
        status,
        message: order.message,
        result: order,
        facts: orderFacts(order),
      });
    }
    const begun = order.entries.filter(({ steps }) => steps.ownership.status !== 'pending');
    for (const line of begun.map(entryText))
      if (!told.has(line) && told.add(line)) tell(context.io, line);
    await systemClock.sleep(isWorking ? SECOND / 4 : 2 * SECOND, signal);
  }
}

async function create(context: CommandContext): Promise<number> {
  const { client } = await context.session();
  const domains: Domain[] = [];
  for (const name of listIn(context.given.domains))
    domains.push(await lookUp(context, domainSubject, name));
  const placed = context.given.ifNotExists && domains.map(({ cdn }) => cdn.orderId);
  if (placed && placed[0] && placed.every((id) => id === placed[0]))
    return follow(context, placed[0]);
  const order = await client.call(cdnApi.create, { domainIds: domains.map(({ id }) => id) });
  return follow(context, order.id);
}

function listIn(given: unknown): string[] {
  return [given].flat().flatMap((word) =>
    String(word)
      .split(/[\s,]+/)
      .filter(Boolean),
  );
}

export const commands: Command[] = [
  listCommand({
    name: 'cdn list',
    operation: cdnApi.list,
    view: ordersView,
    within: [siteSubject],
  }),
  {
    name: 'cdn create',
    summary: 'Order the CDN for domains, and say which DNS records to set',
    parameters: [
      parameter('<domains...>', `Up to ${MOST_CDN_DOMAINS} domains of one customer`),
      IF_NOT_EXISTS,
      ...FOLLOW_FLAGS,
    ],
    examples: ['panel cdn create example.com www.example.com'],
    run: create,
  },
  showCommand('cdn show', orderSubject, ordersView, orderFacts),
  {
    name: resumeOrder.command.name,
    summary: cdnApi.resume.summary,
    parameters: [...subjectParameters(orderSubject, true), ...FOLLOW_FLAGS],
    examples: [exampleOf(resumeOrder)],
    async run(context) {
      const { id: orderId } = await resolveTarget(context, orderSubject);
      await (await context.session()).client.call(cdnApi.resume, { orderId });
      return follow(context, orderId);
    },
  },
  actionCommand(deleteOrder, { confirmation: 'typed' }),
  actionCommand(orderAcd, { confirmation: 'yes' }),
  updateCommand("Let a site's domains answer only through the proxy, or anyone", [
    setCloudflareLock,
  ]),
  { ...actionCommand(fulfilOrder), summary: cdnApi.fulfil.summary },
  listCommand({
    name: 'staff edge-logs',
    operation: cdnApi.edgeLog,
    view: edgeLogView,
    defaultLimit: 100,
  }),
];
