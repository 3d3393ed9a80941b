import { rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { UNLIMITED } from '../core/rules/units.ts';
import type { AgentInput } from '../host/operations.ts';
import type { BoltSpec } from '../host/specs.ts';
import { errorCode } from '../system/files.ts';
import type { Stack } from './stack.ts';

async function makeLive(stack: Stack, spec: BoltSpec): Promise<void> {
  await stack.databases.ensure(spec.databases);
  await stack.connections.apply(() => [spec]);
  await stack.quotas.limit(spec);
}

export function applyBolt(stack: Stack, spec: BoltSpec): Promise<void> {
  return stack.turns.take(`bolt ${spec.id}`, () =>
    stack.bolts.replace(
      spec,
      () => makeLive(stack, spec),
      async (previous) => previous && makeLive(stack, previous),
    ),
  );
}

export async function removeBolt(
  { turns, bolts, quotas, machine }: Stack,
  { boltId, folder }: AgentInput<'removeBolt'>,
): Promise<void> {
  await turns.take(`bolt ${boltId}`, () => bolts.forget(boltId));
  await quotas.limit({ id: boltId, storage: UNLIMITED });
  await rmdir(join(machine.layout.sites, folder)).catch((error: unknown) => {
    if (errorCode(error) !== 'ENOENT') throw error;
  });
}
