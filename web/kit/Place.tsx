import type { ReactNode } from 'react';
import { countryFlag } from '../../src/core/rules/locations.ts';

/** A location's name, behind its country's flag if it has one. */
export function Place({
  location,
  locationName,
}: {
  readonly location: string;
  readonly locationName: string;
}): ReactNode {
  const flag = countryFlag(location);
  return (
    <span>
      {flag && <span aria-hidden>{flag} </span>}
      {locationName}
    </span>
  );
}
