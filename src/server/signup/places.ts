import { getCountries, parsePhoneNumberFromString, type CountryCode } from 'libphonenumber-js';
import { invalid } from '../../core/api/errors.ts';
import { nameKey } from '../../core/rules/text.ts';

export function allCountries(): { code: CountryCode; name: string }[] {
  const names = new Intl.DisplayNames('en', { type: 'region' });
  return getCountries()
    .map((code) => ({ code, name: names.of(code) ?? code }))
    .sort((a, b) => a.name.localeCompare(b.name, 'en'));
}

export function countryNamed(typed: string): CountryCode {
  const found = allCountries().find(({ code, name }) =>
    [code, name].map(nameKey).includes(nameKey(typed)),
  );
  if (!found)
    throw invalid({
      country: `"${typed}" is not a country. Give a code such as NO, or its English name.`,
    });
  return found.code;
}

/** In E.164, or null if none was typed. */
export function mobileNumber(typed: string | undefined, country: string | null): string | null {
  if (!typed) return null;
  const number = parsePhoneNumberFromString(
    typed,
    (country ?? undefined) as CountryCode | undefined,
  );
  if (!number?.isPossible())
    throw invalid({ mobile: 'Please enter a mobile number, such as +47 406 12 345.' });
  return number.number;
}
