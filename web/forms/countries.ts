import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Choice, Field } from '../../src/core/actions/action.ts';
import { signupApi } from '../../src/core/api/signup.ts';
import { plainClient } from '../data/session.ts';

export function useCountries(): UseQueryResult<Choice[]> {
  return useQuery({
    queryKey: [signupApi.countries.id],
    queryFn: async () =>
      (await plainClient.call(signupApi.countries, {})).map(({ code, name }) => ({
        value: code,
        label: name,
      })),
  });
}

/** The country is typed in a terminal, and picked from a list here. */
export function withCountries(fields: readonly Field[], choices: readonly Choice[]): Field[] {
  return fields.map((field) =>
    field.name === 'country' ? { ...field, kind: 'choice', choices } : field,
  );
}
