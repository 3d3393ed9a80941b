import type { Db } from '../db/schema.ts';
import { UNFINISHED } from '../jobs/queries.ts';
import type { Move } from './order.ts';

export function movingBolts(db: Db) {
  return db
    .selectFrom('bolts')
    .innerJoin('jobs', 'jobs.id', 'bolts.move_job_id')
    .where('jobs.status', 'in', UNFINISHED)
    .select(['bolts.name', 'jobs.id as job_id']);
}

/** The Bolts on their way to a server, but for one that is asking for its own place. */
export function arrivals(db: Db, askingId = 0) {
  return movingBolts(db)
    .select(['bolts.moving_to', 'bolts.customer_id'])
    .whereRef('bolts.moving_to', '!=', 'bolts.server_id')
    .where('bolts.id', '!=', askingId);
}

/** Changes the Bolt only while this is its move, and has not switched. */
export function boltOnSource(db: Db, { id, input }: Move) {
  return db
    .updateTable('bolts')
    .where('id', '=', input.boltId)
    .where('server_id', '=', input.fromId)
    .where('move_job_id', '=', id)
    .returning('id');
}
