import type { Field } from '../../src/core/actions/action.ts';
import {
  orderCertificate,
  priceQuestion,
  TYPE_CHOICES,
} from '../../src/core/actions/certificates.ts';
import { DOMAIN_FIELDS, domainSubject, recordFacts } from '../../src/core/actions/domains.ts';
import { pendingText, performAction, type Outcome } from '../../src/core/actions/perform.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { domainsApi, type Domain } from '../../src/core/api/domains.ts';
import { invalid } from '../../src/core/api/errors.ts';
import { routingRecords } from '../../src/core/client/dns.ts';
import { domainFlow } from '../../src/core/flows/domain/flow.ts';
import type { DomainWizardState } from '../../src/core/flows/domain/state.ts';
import { FlowRunner } from '../../src/core/flows/runner.ts';
import { needsSsl } from '../../src/core/views/domains.ts';
import { IF_NOT_EXISTS } from '../builders/action-command.ts';
import { parameter, type Command, type CommandContext } from '../command.ts';
import { confirm, YES_FLAG } from '../input/confirm.ts';
import { fieldParameters, readField } from '../input/fields.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { printOutcome, TIMEOUT_FLAG, timeoutSignal } from '../output/outcome.ts';
import { OUTPUT_FLAGS, tell } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';

const [NAME_FIELD] = DOMAIN_FIELDS as [Field];
const SSL_FIELD: Field = {
  name: 'ssl',
  label: 'The certificate to order',
  kind: 'choice',
  initial: 'none',
  choices: [...TYPE_CHOICES, { value: 'none', label: 'None' }],
};

type Added = Outcome & { result: Domain };

/** Drives the same wizard as the web and the TUI, as far as its Creation step. */
async function runWizard(
  context: CommandContext,
  siteId: number,
  name: string,
): Promise<DomainWizardState> {
  const { client } = await context.session();
  let cause: unknown;
  const runner = new FlowRunner(domainFlow(siteId), {
    client,
    drafts: false,
    onError: (error) => (cause = error),
  });
  await runner.open();
  await runner.send({ type: 'answer', answers: { name, www: context.given.www !== false } });
  for (const type of ['next', 'next', 'checkDns', 'skip'] as const) {
    await runner.send({ type });
    if (cause instanceof Error) throw cause;
    if (runner.getState().errors.name) throw invalid(runner.getState().errors);
  }
  return runner.getState();
}

async function add(context: CommandContext, siteId: number, typed: string): Promise<Added> {
  const { client } = await context.session();
  const { domainId = 0, preview, rows, pending } = await runWizard(context, siteId, typed);
  const result = await client.call(domainsApi.show, { siteId, domainId });
  const inactive = rows.filter((row) => !row.isActive);
  const facts = recordFacts(
    inactive.flatMap(({ name }) => (preview ? routingRecords(name, preview) : [])),
  );
  const added = `${preview?.names.join(' and ')} added to ${result.environmentTitle}.`;
  const dns =
    inactive.length > 0
      ? `Set a DNS record for ${inactive.map(({ name }) => name).join(' and ')}, pointing to ${facts[0]?.value}.`
      : 'DNS points here.';
  return {
    status: pending ? 'pending' : 'done',
    message: `${pending ? pendingText(pending) : added} ${dns}`,
    result,
    facts,
  };
}

async function addDomain(context: CommandContext): Promise<number> {
  const { io, given } = context;
  const signal = timeoutSignal(given);
  const [name, type = 'none'] = [
    await readField(context, NAME_FIELD, true),
    await readField(context, SSL_FIELD),
  ];
  const site = await resolveTarget(context, siteSubject);
  const { client } = await context.session();
  const [existing] = given.ifNotExists
    ? await domainSubject.find(client, String(name), { siteId: site.id })
    : [];
  const values = { type, isWildcard: given.wildcard === true };
  // Asked before the domain is added, so that after a no the same command can be run again.
  const orders = type !== 'none' && (!existing || needsSsl(existing));
  const question = orders && (await priceQuestion(client, values));
  if (question) await confirm(context, domainSubject.noun, { question });

  const added: Added = existing
    ? { status: 'done', message: 'It exists already.', result: existing, facts: [] }
    : await add(context, site.id, String(name));
  if (type === 'none' || !needsSsl(added.result)) return printOutcome(context, added);

  tell(io, added.message);
  const ordered = await withProgress(io, (onProgress) =>
    performAction(client, orderCertificate, added.result, values, { onProgress, signal }),
  );
  const result = await client.call(domainsApi.show, { siteId: site.id, domainId: added.result.id });
  return printOutcome(context, {
    ...ordered,
    result: { ...result, order: ordered.result },
    facts: [...added.facts, ...ordered.facts],
  });
}

export const addDomainCommand: Command = {
  name: 'domains add',
  summary: 'Add a domain to a site, and say which DNS records to set',
  parameters: [
    ...DOMAIN_FIELDS.flatMap((field) => fieldParameters(field, field === NAME_FIELD, false)),
    ...subjectParameters(siteSubject, false),
    ...fieldParameters(SSL_FIELD, false, false),
    parameter('--wildcard', 'With --ssl: cover all subdomains'),
    YES_FLAG,
    IF_NOT_EXISTS,
    TIMEOUT_FLAG,
    ...OUTPUT_FLAGS,
  ],
  examples: [
    'panel domains add example.com --site my-shop --ssl lets-encrypt',
    'panel domains add shop.example.com --site my-shop',
  ],
  run: addDomain,
};
