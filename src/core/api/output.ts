import type * as z from 'zod';

export interface Resource<Schema extends z.ZodObject = z.ZodObject> {
  readonly type: string;
  /** The flat form, `id` beside the attributes. Nothing else leaves the server. */
  readonly schema: Schema;
  /** Existing clients read its id as text. */
  readonly textId?: true;
  /** To-one relations: the related type, and which attributes fill the relation's members. */
  readonly relations?: Readonly<
    Record<string, { type: string; members: { id: string } & Record<string, string> }>
  >;
  /** Members that hold whole resources, sent as plain arrays under `relationships`. */
  readonly embeds?: Readonly<Record<string, Resource>>;
}

export interface PageMeta {
  readonly current_page: number;
  readonly from: number | null;
  readonly last_page: number;
  readonly per_page: number;
  readonly to: number | null;
  readonly total: number;
}

export interface Page<Row> {
  readonly rows: Row[];
  readonly meta: PageMeta;
}

export type Bytes = AsyncIterable<Uint8Array>;

type Shape =
  | { readonly kind: 'one' | 'page'; readonly resource: Resource }
  | { readonly kind: 'plain' | 'document'; readonly schema: z.ZodType }
  | { readonly kind: 'nothing' | 'stream' | 'download' };

/** `result` is never set; it carries the type of what the handler gives and the client gets. */
export type Output<Result> = Shape & { readonly result?: (unused: never) => Result };

export function one<S extends z.ZodObject>(resource: Resource<S>): Output<z.output<S>> {
  return { kind: 'one', resource };
}

export function page<S extends z.ZodObject>(resource: Resource<S>): Output<Page<z.output<S>>> {
  return { kind: 'page', resource };
}

/** A value under `data` that is not a resource. */
export function plain<S extends z.ZodType>(schema: S): Output<z.output<S>> {
  return { kind: 'plain', schema };
}

/** JSON with no envelope. */
export function document<S extends z.ZodType>(schema: S): Output<z.output<S>> {
  return { kind: 'document', schema };
}

export const nothing: Output<void> = { kind: 'nothing' };

export interface Download {
  readonly name: string;
  readonly bytes: Bytes;
}

/** A file. If making it fails halfway, the connection is broken off. */
export const download: Output<Download> = { kind: 'download' };

/** The request's body is raw input, and the answer is a stream of frames. */
export const stream: Output<Bytes> = { kind: 'stream' };
