import type { Fact } from '../../src/core/actions/action.ts';
import { boltSubject } from '../../src/core/actions/subjects.ts';
import {
  cancelSubscription,
  changeStorage,
  restoreSubscription,
  STORAGE_FIELD,
  subscriptionSubject,
  SWITCH_FIELDS,
  switchPlan,
  withdrawChange,
} from '../../src/core/actions/subscriptions.ts';
import { subscriptionsApi } from '../../src/core/api/subscriptions.ts';
import type { Client } from '../../src/core/client/client.ts';
import { printable } from '../../src/core/rules/text.ts';
import { lineFacts } from '../../src/core/views/invoices.ts';
import { subscriptionView } from '../../src/core/views/subscriptions.ts';
import { actionCommand, confirmedByYes } from '../builders/action-command.ts';
import type { Command, CommandContext } from '../command.ts';
import { fieldParameters, readFields } from '../input/fields.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { OUTPUT_FLAGS, printData, printFacts, printRow, wantsData } from '../output/print.ts';

const BOLT = subjectParameters(subscriptionSubject, true);
const CHANGE_FIELDS = [...SWITCH_FIELDS, { ...STORAGE_FIELD, optional: true } as const];

async function namedBolt(context: CommandContext): Promise<{ client: Client; boltId: number }> {
  const { id: boltId } = await resolveTarget(context, boltSubject);
  return { client: (await context.session()).client, boltId };
}

async function printAnswer(
  context: CommandContext,
  answer: { text: string },
  facts: Fact[] = [],
): Promise<void> {
  if (wantsData(context)) return printData(context, answer);
  await printFacts(context.io, facts);
  context.io.stdout.write(`${printable(answer.text)}\n`);
}

export const commands: Command[] = [
  {
    name: 'bolts plan show',
    summary: subscriptionsApi.show.summary,
    parameters: [...BOLT, ...OUTPUT_FLAGS],
    examples: ['panel bolts plan show my-shop'],
    async run(context) {
      const row = await resolveTarget(context, subscriptionSubject);
      await printRow(context, { view: subscriptionView(row) }, row);
    },
  },
  {
    name: 'bolts plan suggest',
    summary: subscriptionsApi.suggest.summary,
    parameters: [...BOLT, ...OUTPUT_FLAGS],
    examples: ['panel bolts plan suggest my-shop'],
    async run(context) {
      const { client, boltId } = await namedBolt(context);
      await printAnswer(context, await client.call(subscriptionsApi.suggest, { boltId }));
    },
  },
  {
    name: 'bolts plan preview',
    summary: subscriptionsApi.preview.summary,
    parameters: [
      ...BOLT,
      ...CHANGE_FIELDS.flatMap((field) => fieldParameters(field, false, true)),
      ...OUTPUT_FLAGS,
    ],
    examples: ['panel bolts plan preview my-shop --plan business --period year'],
    async run(context) {
      const { client, boltId } = await namedBolt(context);
      const quote = await client.call(subscriptionsApi.preview, {
        ...(await readFields(context, CHANGE_FIELDS)),
        boltId,
      });
      await printAnswer(context, quote, lineFacts(quote));
    },
  },
  ...[switchPlan, changeStorage, withdrawChange, restoreSubscription].map(confirmedByYes),
  actionCommand(cancelSubscription, { confirmation: 'typed' }),
];
