import { cacheApi } from '../../core/api/cache.ts';
import { invalid } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import { DEV_MODE_HOURS, pageAddressIn } from '../../core/rules/cache.ts';
import { HOUR } from '../../core/rules/dates.ts';
import type { Purge } from '../../host/specs.ts';
import type { Handlers } from '../http/handler.ts';
import { timestamp } from '../services.ts';
import { changeSite } from '../sites/change.ts';
import { liveAgent, refuseIfDeleted } from '../sites/live.ts';
import { devModeEnd } from '../sites/present.ts';

type Input = ParsedInputOf<typeof cacheApi.purge>;

/** Each as `host/path`. What is not the site's own is refused. */
function placesOf(
  field: 'files' | 'prefixes' | 'hosts',
  typed: readonly string[],
  names: readonly string[],
): { host: string; path: string }[] {
  return typed.flatMap((text) => {
    const address = pageAddressIn(text);
    if (!address || (field === 'hosts' && !address.host))
      throw invalid({
        [field]: `"${text}" is not ${field === 'hosts' ? 'a host name' : 'an address'}.`,
      });
    if (address.host && !names.includes(address.host))
      throw invalid({ [field]: `${address.host} is not a domain of this site.` });
    return (address.host ? [address.host] : names).map((host) => ({ host, path: address.path }));
  });
}

function purgeOf(
  { all, type, tags, files, prefixes, hosts }: Input,
  names: readonly string[],
): Purge {
  const starts = placesOf('prefixes', prefixes ?? [], names);
  const joined = ({ host, path }: { host: string; path: string }): string => host + path;
  return {
    all: all === true || (type !== undefined && (tags ?? files ?? prefixes ?? hosts) === undefined),
    tags: tags ?? [],
    hosts: [
      ...placesOf('hosts', hosts ?? [], names),
      ...starts.filter(({ path }) => path === '/'),
    ].map(({ host }) => host),
    urls: placesOf('files', files ?? [], names).map(joined),
    prefixes: starts.filter(({ path }) => path !== '/').map(joined),
  };
}

export const cacheHandlers: Handlers<typeof cacheApi> = {
  async purge(input, call) {
    const purge = purgeOf(input, call.target.domain_names?.split(' ') ?? []);
    return (await liveAgent(call, call.target)).call('purge', { siteId: input.siteId, ...purge });
  },

  async devMode({ siteId, enabled }, call) {
    refuseIfDeleted(call.target);
    const isOn = enabled ?? devModeEnd(call, call.target) === null;
    const dev_mode_until = isOn ? timestamp(call, DEV_MODE_HOURS * HOUR) : null;
    return changeSite(call, (trx) =>
      trx.updateTable('sites').set({ dev_mode_until }).where('id', '=', siteId).execute(),
    );
  },
};
