import { messageOf } from '../../core/rules/text.ts';
import { formatBytes } from '../../core/rules/units.ts';
import { AgentAwayError } from '../../host/operations.ts';
import type { TableDigests } from '../../host/relocation.ts';
import { sitesOf } from './checks.ts';
import { expectedContents, type Move, transferOf } from './order.ts';
import { Transfer } from './transfer.ts';

export async function digestsOf(job: Move, transfer: Transfer): Promise<Map<string, TableDigests>> {
  const digests = new Map<string, TableDigests>();
  for (const name of expectedContents(job).databases)
    digests.set(name, (await transfer.callTarget('digestTables', { name })).tables);
  return digests;
}

function naming(what: string, transfer: Transfer): (error: unknown) => never {
  return (error) => {
    if (error instanceof AgentAwayError || transfer.signal.aborted) throw error;
    throw new Error(`${what} could not be copied. ${messageOf(error)}`);
  };
}

/** Sends what the new server lacks. Files and databases go side by side, which shortens the pause. */
export async function copyChanges(
  job: Move,
  transfer: Transfer,
  digests: ReadonlyMap<string, TableDigests>,
  isLast: boolean,
): Promise<void> {
  const sites = await sitesOf(job.db, job.input.boltId);
  let done = 0;
  const advance = async (): Promise<void> => {
    const percent = Math.floor((100 * ++done) / (sites.length + digests.size));
    if (!isLast) await job.report({ percent });
  };
  const files = async (): Promise<void> => {
    for (const { id, title } of sites) {
      await transfer
        .files(id, job.input.since ?? 0, isLast)
        .catch(naming(`The files of ${title}`, transfer));
      await advance();
    }
  };
  const tables = async (): Promise<void> => {
    for (const [name, held] of digests) {
      await transfer.tables(name, held, isLast).catch(naming(`The database ${name}`, transfer));
      await advance();
    }
  };
  const stop = (error: unknown): void => transfer.abort(error as Error);
  await Promise.all([files().catch(stop), tables().catch(stop)]);
  transfer.signal.throwIfAborted();
}

export function sentText({ bytes }: Transfer): string {
  return `Sent ${formatBytes(bytes)}.`;
}

export async function copyWhileServing(job: Move): Promise<void> {
  const transfer = transferOf(job);
  await transfer.watching(async () => {
    const { now } = await transfer.source.call('surveyMachine', {}, job.signal);
    await copyChanges(job, transfer, await digestsOf(job, transfer), false);
    await job.save({ since: now }, job.db);
  });
  await job.note(sentText(transfer));
}
