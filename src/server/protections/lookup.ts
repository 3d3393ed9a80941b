import type { AddressLookup, CountryList } from '../../core/api/protections.ts';
import { rangesAround, spanOf, type Span } from '../../core/rules/addresses.ts';
import {
  countryName,
  coversPath,
  OWN_CHALLENGE,
  PRIVATE_RANGES,
} from '../../core/rules/block-lists.ts';
import { countryAt } from '../../system/countries.ts';
import { isInForce } from '../blocks/spec.ts';
import type { Call } from '../http/handler.ts';
import { partsOf } from '../sites/parts.ts';
import { listCountries } from './countries.ts';

type Verdict = Omit<AddressLookup['domains'][number], 'domain'>;

function countryOf(address: string): Promise<string | undefined> {
  const { first } = spanOf(address) as Span;
  return address.includes(':') ? countryAt(6, first) : countryAt(4, BigInt.asUintN(32, first));
}

/** Staff's reason is theirs alone. */
async function byStaff(
  call: Call<'site'>,
  around: readonly string[],
): Promise<Verdict | undefined> {
  const block = await call.db
    .selectFrom('edge_blocks')
    .select('value')
    .where('kind', '=', 'ip')
    .where('value_key', 'in', around)
    .where(isInForce(call))
    .where(({ eb, or }) =>
      or([eb('server_id', 'is', null), eb('server_id', '=', call.target.server_id)]),
    )
    .executeTakeFirst();
  return (
    block && {
      blocked: true,
      rule: 'staff',
      detail: `Our staff have blocked ${block.value} on every site.`,
    }
  );
}

async function bySite(
  { db, target }: Call<'site'>,
  around: readonly string[],
): Promise<Verdict | undefined> {
  const block = await db
    .selectFrom('site_ip_blocks')
    .select(['ip_range', 'reason'])
    .where('site_id', '=', target.id)
    .where('ip_range', 'in', around)
    .executeTakeFirst();
  const reason = block?.reason ? ` (${block.reason})` : '';
  return (
    block && {
      blocked: true,
      rule: 'ip',
      detail: `The site's IP block of ${block.ip_range} holds it${reason}.`,
    }
  );
}

function byCountry(
  { mode, countries }: CountryList,
  country: string | undefined,
): Verdict | undefined {
  if (mode === 'off' || countries.includes(country ?? '') === (mode === 'allow')) return undefined;
  const where = country ? countryName(country) : 'An address of no known country';
  const detail = `${where} is ${mode === 'allow' ? 'not among the allowed' : 'among the blocked'} countries.`;
  return { blocked: true, rule: 'country', detail };
}

/** Follows the edge's rules in their order. */
export async function lookUpAddress(
  call: Call<'site'>,
  address: string,
  path: string,
): Promise<AddressLookup> {
  const { db, target } = call;
  const around = rangesAround(address);
  const [staff, site, country] = [
    await byStaff(call, around),
    await bySite(call, around),
    await countryOf(address),
  ];
  const isOwn = [...PRIVATE_RANGES, target.ip, target.ipv6].some((range) =>
    around.includes(range ?? ''),
  );
  const exempt = new RegExp(OWN_CHALLENGE).test(path)
    ? { path }
    : (await partsOf(db, 'exempt_paths', target.id)).find((row) => coversPath(row.path, path));

  const verdictFor = (list: CountryList): Verdict => {
    const own = site ?? (isOwn ? undefined : byCountry(list, country));
    if (!own) return { blocked: false, rule: null, detail: 'No rule blocks it.' };
    return exempt
      ? { ...own, blocked: false, detail: `${own.detail} But ${exempt.path} is exempt.` }
      : own;
  };
  const domains = (await listCountries(call)).map((list) => ({
    domain: list.domain,
    ...(staff ?? verdictFor(list)),
  }));
  return { address, country: country ?? null, domains };
}
