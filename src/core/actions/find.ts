import { hasStatus } from '../api/errors.ts';
import { nameKey } from '../rules/text.ts';

export function asId(reference: string): number | undefined {
  return /^[1-9]\d{0,8}$/.test(reference) ? Number(reference) : undefined;
}

/** The row with this id, if the reference is an id and the caller can see that row. */
export async function findById<Row>(
  reference: string,
  show: (id: number) => Promise<Row>,
): Promise<Row[]> {
  const id = asId(reference);
  try {
    return id === undefined ? [] : [await show(id)];
  } catch (error) {
    if (hasStatus(error, 404)) return [];
    throw error;
  }
}

/** An id wins over a name that is spelled like one. */
export async function findByIdOrName<Row>(
  reference: string,
  show: (id: number) => Promise<Row>,
  named: () => Promise<Row[]>,
): Promise<Row[]> {
  const found = await findById(reference, show);
  return found.length > 0 ? found : named();
}

export function withIdOrBoltName<Row extends { id: number; boltName: string }>(
  rows: readonly Row[],
  reference: string,
): Row[] {
  const byId = rows.filter(({ id }) => id === asId(reference));
  return byId.length > 0
    ? byId
    : rows.filter(({ boltName }) => nameKey(boltName) === nameKey(reference));
}
