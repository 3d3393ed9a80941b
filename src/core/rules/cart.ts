import type { SecurityAddon } from './security.ts';

export interface CartItem {
  readonly id: SecurityAddon;
  readonly checked: boolean;
}

export interface Cart {
  readonly addons: readonly CartItem[];
  readonly domainId: number | null;
  readonly domain: string | null;
}

export type CartAction =
  | { readonly type: 'setAddons'; readonly addons: readonly CartItem[] }
  | { readonly type: 'remove' | 'toggle'; readonly id: SecurityAddon }
  | { readonly type: 'reset' }
  | { readonly type: 'setDomainId'; readonly domainId: number }
  | { readonly type: 'setDomain'; readonly domain: string };

export const EMPTY_CART: Cart = { addons: [], domainId: null, domain: null };

export function changeCart(cart: Cart, action: CartAction): Cart {
  switch (action.type) {
    case 'setAddons':
      return { ...cart, addons: action.addons };
    case 'remove':
      return { ...cart, addons: cart.addons.filter(({ id }) => id !== action.id) };
    case 'toggle':
      return {
        ...cart,
        addons: cart.addons.map((item) =>
          item.id === action.id ? { ...item, checked: !item.checked } : item,
        ),
      };
    case 'reset':
      return EMPTY_CART;
    case 'setDomainId':
      return { ...cart, domainId: action.domainId };
    case 'setDomain':
      return { ...cart, domain: action.domain };
  }
}

export function checkedAddons({ addons }: Cart): SecurityAddon[] {
  return addons.filter(({ checked }) => checked).map(({ id }) => id);
}
