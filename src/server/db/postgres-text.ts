/** PostgreSQL's text cannot hold NUL, which SQLite takes and a site or a request may send. */
export function withoutNul(value: unknown): unknown {
  return typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : value;
}
