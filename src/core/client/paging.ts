import type * as z from 'zod';
import type { InputOf, Operation } from '../api/operation.ts';
import type { Page } from '../api/output.ts';
import { MAX_PAGE_SIZE } from '../rules/pagination.ts';
import type { Client } from './client.ts';

export type ListOperation<Row> = Operation<z.ZodObject, Page<Row>>;

/** The rows of every page, or the first `limit` of them. */
export async function listAll<Row, Input extends z.ZodObject>(
  client: Client,
  op: Operation<Input, Page<Row>>,
  filter: InputOf<Operation<Input>>,
  limit = Infinity,
): Promise<Row[]> {
  const rows: Row[] = [];
  const perPage = Math.min(limit, MAX_PAGE_SIZE);
  for (let page = 1; ; page++) {
    const result = await client.call(op as ListOperation<Row>, { ...filter, page, perPage });
    rows.push(...result.rows);
    if (page >= result.meta.last_page || rows.length >= limit) return rows.slice(0, limit);
  }
}
