import type { IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import type { Operation, ParsedInputOf, ResultOf } from '../../core/api/operation.ts';
import type { Targets } from '../access/authorize.ts';
import type { Caller, Person } from '../access/caller.ts';
import type { Services } from '../services.ts';

/** What a reply says besides its data. */
export interface ReplyMeta {
  pending?: string;
  jobId?: number;
}

export interface Exchange {
  readonly ip: string;
  /** The token that came in the Authorization header or the query, not in a cookie. */
  readonly bearer?: string;
  readonly headers: IncomingHttpHeaders;
  /** The raw input of a stream or an upload. */
  readonly body: Readable;
  /** Aborts when the client goes away. */
  readonly signal: AbortSignal;
  setSessionCookie(token: string, seconds: number): void;
  clearSessionCookie(): void;
}

type Admission<For> = For extends 'anyone'
  ? unknown
  : For extends keyof Targets
    ? { readonly caller: Caller; readonly target: Targets[For] }
    : { readonly caller: For extends 'caller' ? Caller : Person };

/** A request that has passed its access rule. `target` is the record that the rule was about. */
export type Call<For = 'anyone'> = Services & {
  readonly meta: ReplyMeta;
  readonly http: Exchange;
} & Admission<For>;

type Handler<Op extends Operation> = (
  input: ParsedInputOf<Op>,
  call: Call<Op['access']['for']>,
) => ResultOf<Op> | Promise<ResultOf<Op>>;

/** One handler for each operation of an area. A missing one does not compile. */
export type Handlers<Area extends Record<string, Operation>> = {
  readonly [Name in keyof Area]: Handler<Area[Name]>;
};
