import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Offer } from '../../src/core/actions/action.ts';

/** A choice that is bought: its name beside its price, above what it includes. */
export function OfferRow({
  name,
  offer: { slogan, price, terms, includes },
}: {
  readonly name: string;
  readonly offer: Offer;
}): ReactNode {
  return (
    <span className="grid min-w-0 flex-1 gap-x-2 gap-y-2 @lg:grid-cols-[1fr_13.5rem]">
      <span>
        <span className="block text-base/5 font-semibold wrap-anywhere">{name}</span>
        <span className="text-xs text-muted">{slogan}</span>
      </span>
      <span className="@lg:row-span-2 @lg:text-right">
        <span className="block text-base/5 font-semibold">{price}</span>
        {terms.map((term) => (
          <span key={term} className="mt-0.5 block text-xs text-muted">
            {term}
          </span>
        ))}
      </span>
      <span className="grid gap-x-2 gap-y-1 text-xs @xl:grid-cols-[12.25rem_1fr]">
        {includes.map((item) => (
          <span key={item} className="flex gap-1.5">
            <Check aria-hidden className="mt-0.5 size-3 shrink-0 text-good" /> {item}
          </span>
        ))}
      </span>
    </span>
  );
}
