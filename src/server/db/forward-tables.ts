import type { Flag, Json, Row, Time } from './columns.ts';

export interface ForwardTables {
  /** A server that a Bolt has left. It outlives the Bolt until that server has let go of its names. */
  departures: Row & {
    bolt_id: number;
    server_id: number;
    /** The edge that it forwards to. Null until that serves. */
    target: Json | null;
    /** The mail and events from before the move have all been pulled. */
    is_drained: Flag;
    due_at: Time | null;
  };
  /** One that has ended stays, so that it is not taken for a new domain's. */
  forwards: Row & {
    departure_id: number;
    site_id: number;
    /** No foreign key, since undoing a change deletes a site's domains and inserts them again. */
    domain_id: number;
    /** Since when DNS has led to the new server alone. */
    pointed_at: Time | null;
    ended_at: Time | null;
  };
}
