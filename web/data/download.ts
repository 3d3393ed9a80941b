import type { InputOf, Operation } from '../../src/core/api/operation.ts';
import type { Client } from '../../src/core/client/client.ts';
import { buildRequest } from '../../src/core/client/request.ts';

/** A link cannot carry the header that says whom staff act for, so they fetch it as staff. */
export function downloadPath<Op extends Operation>(
  client: Client,
  op: Op,
  input: InputOf<Op>,
): string {
  return buildRequest(op, input, client.asStaff || client.actsFor !== undefined).path;
}
