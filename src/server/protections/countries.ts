import { invalid, notFound } from '../../core/api/errors.ts';
import type { CountryList } from '../../core/api/protections.ts';
import type { CountryMode } from '../../core/rules/block-lists.ts';
import { domainsOfSite } from '../domains/queries.ts';
import type { Call } from '../http/handler.ts';
import { timestamp, type Services } from '../services.ts';
import { changeProtection, partOfSite } from './change.ts';
import { countryListsOf } from './spec.ts';

export async function listCountries(call: Call<'site'>): Promise<CountryList[]> {
  const lists = await countryListsOf(call.db, call.target.id);
  return (await domainsOfSite(call.db, call.target.id))
    .toSorted((a, b) => a.is_internal - b.is_internal)
    .map(({ id, name }) => ({
      ...partOfSite(call),
      id,
      domain: name,
      mode: lists.get(id)?.mode ?? 'off',
      countries: lists.get(id)?.codes ?? [],
    }));
}

export async function setCountries(
  call: Call<'site'>,
  domainId: number,
  mode: CountryMode,
  given: readonly string[],
): Promise<CountryList> {
  const list = (await listCountries(call)).find(({ id }) => id === domainId);
  if (!list) throw notFound('Domain');
  const place = { site_id: call.target.id, domain_id: domainId };
  await changeProtection(call, (db) => writeCountries({ ...call, db }, place, mode, given));
  return (await listCountries(call)).find(({ id }) => id === domainId) ?? list;
}

export function checkCountries(mode: CountryMode, countries: readonly string[]): void {
  if (mode !== 'off' && countries.length === 0)
    throw invalid({ countries: 'Give at least one country, such as NO.' });
}

/** The caller makes it live. */
export async function writeCountries(
  services: Services,
  place: { site_id: number; domain_id: number },
  mode: CountryMode,
  given: readonly string[],
): Promise<void> {
  const { db } = services;
  const countries = [...new Set(given)].sort();
  checkCountries(mode, countries);
  await db
    .deleteFrom('country_lists')
    .where(({ and }) => and(place))
    .execute();
  if (mode === 'off') return;
  await db
    .insertInto('country_lists')
    .values({ ...place, mode, codes: countries.join(' '), created_at: timestamp(services) })
    .execute();
}
