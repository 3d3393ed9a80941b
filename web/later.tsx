import { lazy, type ComponentType, type ReactNode } from 'react';

/** A page whose code is fetched when first opened. Called in a render, it would never finish loading. */
export function later<Name extends string>(
  load: () => Promise<Record<NoInfer<Name>, ComponentType>>,
  name: Name,
): ReactNode {
  const Page = lazy<ComponentType>(async () => ({ default: (await load())[name] }));
  return <Page />;
}
