import { pipeline } from 'node:stream/promises';
import type { Identified, Subject } from '../../src/core/actions/action.ts';
import { allocate } from '../../src/core/actions/allocation.ts';
import {
  invoiceSubject,
  noteSubject,
  openPortal,
  payInvoice,
  withdrawOrder,
} from '../../src/core/actions/invoices.ts';
import { boltSubject } from '../../src/core/actions/subjects.ts';
import { customerSubject } from '../../src/core/actions/users.ts';
import { allocationApi } from '../../src/core/api/allocation.ts';
import { authApi } from '../../src/core/api/auth.ts';
import { invoicesApi } from '../../src/core/api/invoices.ts';
import type { Client } from '../../src/core/client/client.ts';
import { listAll } from '../../src/core/client/paging.ts';
import { allocationView, bucketView } from '../../src/core/views/allocation.ts';
import {
  billingAccountView,
  invoicesView,
  lineFacts,
  notesView,
} from '../../src/core/views/invoices.ts';
import { textOf } from '../../src/terminal/joined.ts';
import { typedPath } from '../../src/terminal/read-file.ts';
import { saveDownload, unbroken } from '../../src/terminal/transfers.ts';
import { actionCommand } from '../builders/action-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
import { parameter, type Command, type CommandContext } from '../command.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { lookUp, resolveTarget } from '../input/targets.ts';
import { OUTPUT_FLAGS, printRow, printRows, tell } from '../output/print.ts';

function pdfCommand<Row extends Identified>(
  name: string,
  subject: Subject<Row>,
  operation: typeof invoicesApi.pdf | typeof invoicesApi.notePdf,
): Command {
  return {
    name,
    summary: operation.summary,
    parameters: [
      ...subjectParameters(subject, true),
      parameter('-o, --output <file>', 'The file to write, or - for stdout. Default: its number'),
    ],
    examples: [`panel ${name} 12`],
    async run(context) {
      const { io, given } = context;
      const { client } = await context.session();
      const { id } = await resolveTarget(context, subject);
      const pdf = await client.call(operation, { invoiceId: id, noteId: id });
      const output = textOf(given, 'output') ?? pdf.name;
      if (output === '-') return pipeline(unbroken(pdf), io.stdout, { end: false });
      const path = typedPath(output, io.cwd());
      await saveDownload(unbroken(pdf), path);
      tell(io, `Saved ${path}`);
    },
  };
}

/** The caller's own account, unless staff name another. */
async function accountOf(context: CommandContext): Promise<number> {
  const named = textOf(context.given, 'customer');
  if (named !== undefined) return (await lookUp(context, customerSubject, named)).customerId;
  const { client } = await context.session();
  return (await client.call(authApi.userInfo, {})).account_id;
}

function accountCommand(
  name: string,
  summary: string,
  print: (context: CommandContext, client: Client, customerId: number) => Promise<void>,
): Command {
  return {
    name,
    summary,
    parameters: [
      parameter('--customer <customer>', "For staff: the customer's id or email address"),
      ...OUTPUT_FLAGS,
    ],
    examples: [`panel ${name}`],
    run: async (context) =>
      print(context, (await context.session()).client, await accountOf(context)),
  };
}

export const commands: Command[] = [
  accountCommand('billing show', invoicesApi.account.summary, async (context, client, customerId) =>
    printRow(
      context,
      { view: billingAccountView },
      await client.call(invoicesApi.account, { customerId }),
    ),
  ),
  listCommand({
    name: 'billing invoices list',
    operation: invoicesApi.list,
    view: invoicesView,
    within: [boltSubject],
  }),
  {
    ...showCommand('billing invoices show', invoiceSubject, invoicesView, lineFacts),
    summary: invoicesApi.show.summary,
  },
  pdfCommand('billing invoices pdf', invoiceSubject, invoicesApi.pdf),
  listCommand({ name: 'billing notes list', operation: invoicesApi.listNotes, view: notesView }),
  showCommand('billing notes show', noteSubject, notesView, lineFacts),
  pdfCommand('billing notes pdf', noteSubject, invoicesApi.notePdf),
  { ...actionCommand(payInvoice), summary: invoicesApi.pay.summary },
  {
    ...actionCommand(withdrawOrder, { confirmation: 'yes' }),
    summary: invoicesApi.withdraw.summary,
  },
  { ...actionCommand(openPortal), summary: invoicesApi.portal.summary },
  accountCommand(
    'billing allocation show',
    allocationApi.bucket.summary,
    async (context, client, customerId) =>
      printRow(
        context,
        { view: bucketView },
        await client.call(allocationApi.bucket, { customerId }),
      ),
  ),
  accountCommand(
    'billing allocation list',
    allocationApi.list.summary,
    async (context, client, customerId) =>
      printRows(
        context,
        { view: allocationView },
        await listAll(client, allocationApi.list, { customerId }),
      ),
  ),
  actionCommand(allocate),
];
