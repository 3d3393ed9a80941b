import type { ForwardSpec } from '../../host/relocation.ts';
import type { Stack } from '../stack.ts';
import { changeForward } from './tables.ts';

export async function applyForward(stack: Stack, spec: ForwardSpec): Promise<void> {
  const { machine, edge, forwards } = stack;
  const change = (from?: ForwardSpec, to?: ForwardSpec): Promise<void> =>
    edge.use((api) => changeForward(machine, api, stack.leaving(), { from, to }));
  await forwards.replace(
    spec,
    (previous) => change(previous, spec),
    (previous) => change(spec, previous),
  );
  if (!spec.to) await forwards.forget(spec.id);
}
