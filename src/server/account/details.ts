import { accountApi } from '../../core/api/account.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import type { RowOf } from '../db/schema.ts';

export type Details = ParsedInputOf<typeof accountApi.updateCustomer>;

export function detailsOf({ details }: RowOf<'customers'>): Required<Omit<Details, 'accountType'>> {
  return {
    company: '',
    vatNumber: '',
    address: '',
    postalCode: '',
    city: '',
    ...(JSON.parse(details ?? '{}') as Details),
  };
}
