import { expect, it } from 'vitest';
import { useApiServer } from '../support/api-server.ts';
import { unique } from '../support/people.ts';
import { visit } from '../support/visit.ts';

const server = useApiServer({ PANEL_BALANCERS: '127.0.0.8/30, 2001:db8::1' });

it.each([
  ['127.0.0.9', '198.51.100.1, 203.0.113.9', '203.0.113.9', 'https'],
  ['127.0.0.9', 'no address', '127.0.0.9', 'https'],
  ['127.0.0.12', '203.0.113.9', '127.0.0.12', 'http'],
])(
  'a request from %s for "%s" counts as from %s, over %s',
  async (localAddress, named, ip, scheme) => {
    const headers = {
      authorization: `Bearer ${server.admin.token}`,
      'x-forwarded-for': named,
      'x-forwarded-proto': 'https',
    };
    const ask = (path, options) =>
      visit(`${server.url}/v1/${path}`, { localAddress, headers, ...options });
    await ask('bolts', { method: 'POST', body: JSON.stringify({ name: unique('bolt') }) });

    const { data, links } = JSON.parse((await ask('admin/audit')).text);
    expect([data[0].attributes.ip, new URL(links.first).protocol]).toEqual([ip, `${scheme}:`]);
  },
);
