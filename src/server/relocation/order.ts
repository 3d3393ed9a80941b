import { siteIdsOf } from '../bolts/delete-job.ts';
import { findBolt } from '../bolts/queries.ts';
import { databasesOfBolt } from '../databases/queries.ts';
import type { Db } from '../db/schema.ts';
import type { Ref } from '../desired/records.ts';
import type { JobContext } from '../jobs/definition.ts';
import { Transfer } from './transfer.ts';

export interface MoveOrder {
  readonly boltId: number;
  readonly fromId: number;
  readonly toId: number;
  readonly acceptDifferences: boolean;
  /** The sites that the job has locked. */
  readonly siteIds: readonly number[];
  /** What the new server has been told to expect. */
  readonly contents?: Contents;
  /** When the last whole pass began, by the old machine's clock. */
  readonly since?: number;
  readonly pausedAt?: number;
}

export interface Contents {
  readonly siteIds: readonly number[];
  readonly databases: readonly string[];
}

export type Move = JobContext<MoveOrder>;

export async function contentsOf(db: Db, boltId: number): Promise<Contents> {
  return {
    siteIds: (await siteIdsOf(db, boltId)).sort((a, b) => a - b),
    databases: (await databasesOfBolt(db, boltId)).map(({ db_name }) => db_name).sort(),
  };
}

export function expectedContents({ input }: Move): Contents {
  return input.contents ?? { siteIds: [], databases: [] };
}

export function specsOf(job: Move): Ref[] {
  const sites = expectedContents(job).siteIds.map((id) => ({ kind: 'site', id }) as const);
  return [{ kind: 'bolt', id: job.input.boltId }, ...sites];
}

export function transferOf(job: Move): Transfer {
  return new Transfer(job, { id: job.input.fromId }, { id: job.input.toId });
}

/** By the records alone, since a commit whose answer was lost has happened all the same. */
export async function hasSwitched({ db, id, input }: Move): Promise<boolean> {
  const bolt = await findBolt(db, input.boltId);
  return bolt?.move_job_id === id && bolt.server_id === input.toId;
}

export const CONTENTS_CHANGED =
  'The Bolt has gained or lost a site or database. Order the move anew.';
