import { CDN_PRODUCTS } from '../../core/rules/cdn.ts';
import type { Chargeable } from '../billing/recurring.ts';

/** The plain CDN is free. */
export function acdCharge(
  orderId: number,
  [first]: readonly { name: string; bolt_id: number }[],
): Chargeable {
  return {
    kind: 'acd',
    subjectId: orderId,
    boltId: first?.bolt_id ?? 0,
    description: `${CDN_PRODUCTS.acd.name} for ${first?.name}`,
    price: 'acdPrice',
  };
}
