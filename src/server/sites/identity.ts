import { isIPv6 } from 'node:net';
import { sql } from 'kysely';
import type { SiteSpec } from '../../host/specs.ts';
import type { RowOf } from '../db/schema.ts';
import { randomToken, tokenHash } from '../secrets.ts';
import type { Services } from '../services.ts';
import type { ServerSettings } from '../settings.ts';
import { internalUrl, type SiteRecord } from './queries.ts';

/** Where a site reaches the API. */
export function apiUrl({ publicUrl, host, port }: ServerSettings): string {
  const local = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host;
  return new URL(publicUrl ?? `http://${isIPv6(local) ? `[${local}]` : local}:${port}`).origin;
}

export function newKeyColumns({
  secrets,
}: Services): Pick<RowOf<'sites'>, 'api_key' | 'api_key_hash'> {
  const key = randomToken('bpk');
  return { api_key: secrets.seal(key), api_key_hash: tokenHash(key) };
}

export function identityOf(
  { settings, secrets }: Services,
  site: SiteRecord,
): SiteSpec['identity'] {
  return {
    boltId: site.bolt_id,
    title: site.title,
    apiKey: secrets.open(site.api_key),
    apiUrl: apiUrl(settings),
    internalUrl: internalUrl(settings, site, 'http'),
  };
}

/** Every site is told our addresses, so a start on other ones sends every spec again. */
export function resendIfMoved({ db, settings }: Services): Promise<void> {
  const mark = { name: 'addresses', value: `${apiUrl(settings)} ${settings.httpPort}` };
  return db.transaction().execute(async (trx) => {
    const changed = await trx
      .insertInto('platform_values')
      .values(mark)
      .onConflict((known) =>
        known.column('name').doUpdateSet(mark).where('platform_values.value', '!=', mark.value),
      )
      .returning('name')
      .executeTakeFirst();
    if (changed)
      await trx
        .updateTable('desired_states')
        .set({ revision: sql`revision + 1` })
        .where('kind', '=', 'site')
        .execute();
  });
}
