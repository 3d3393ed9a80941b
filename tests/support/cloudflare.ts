import { randomUUID } from 'node:crypto';
import { Resolver } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll } from 'vitest';

const TOKEN = 'a-token-for-the-zone';
const ZONE = '/client/v4/zones/zone1/';
const refusal = (status, code, message) => [
  status,
  { success: false, errors: [{ code, message }], messages: [], result: null },
];
const success = (result, status = 200) => [
  status,
  { success: true, errors: [], messages: [], result },
];

/**
 * Stands in for Cloudflare for SaaS: custom hostnames, which it validates against the test's DNS,
 * and purges. `failNext(pattern, status)` makes the next matching call fail.
 */
export function useCloudflare(env) {
  const failures = [];
  const service = {
    hostnames: new Map(),
    purges: [],
    failNext: (pattern, status) => failures.push({ pattern, status }),
  };

  async function isInDns(name, value) {
    const resolver = new Resolver();
    resolver.setServers([env.PANEL_DNS_SERVERS]);
    return (await resolver.resolveTxt(name).catch(() => [])).flat().includes(value);
  }

  async function validated(host) {
    const { ownership_verification: proof, ssl } = host;
    if (await isInDns(proof.name, proof.value)) host.status = 'active';
    if (ssl.status === 'initializing') ssl.status = 'pending_validation';
    ssl.validation_records ??= [
      { txt_name: `_acme-challenge.${host.hostname}`, txt_value: randomUUID() },
    ];
    const [{ txt_name, txt_value }] = ssl.validation_records;
    if (ssl.status === 'pending_validation' && (await isInDns(txt_name, txt_value)))
      ssl.status = 'active';
    return host;
  }

  function create({ hostname, ssl, custom_origin_server }) {
    if (/(^|\.)example\.(com|net|org)$/.test(hostname))
      return refusal(400, 1411, 'Custom hostnames ending in example.com are prohibited.');
    if (service.hostnames.has(hostname))
      return refusal(409, 1406, 'Duplicate custom hostname found.');
    const ownership_verification = {
      type: 'txt',
      name: `_cf-custom-hostname.${hostname}`,
      value: randomUUID(),
    };
    const host = {
      id: randomUUID(),
      hostname,
      custom_origin_server,
      status: 'pending',
      ownership_verification,
      ssl: { ...ssl, status: 'initializing' },
    };
    service.hostnames.set(hostname, host);
    return success(host, 201);
  }

  function purge(body) {
    const [items, ...more] = Object.values(body);
    if (more.length > 0 || items.length > 100)
      return refusal(400, 1015, 'One kind, and at most 100 items.');
    service.purges.push(body);
    return success({ id: 'zone1' });
  }

  async function answer({ method, url, headers }, body) {
    const { pathname, searchParams } = new URL(url, 'http://api');
    const call = `${method} ${pathname.replace(ZONE, '')}`;
    if (headers.authorization !== `Bearer ${TOKEN}`)
      return refusal(403, 10000, 'Authentication error');
    const failure = failures.findIndex(({ pattern }) => pattern.test(`${call} ${body.hostname}`));
    if (failure >= 0) return refusal(failures.splice(failure, 1)[0].status, 10500, 'Not now');

    const hosts = [...service.hostnames.values()];
    if (call === 'POST purge_cache') return purge(body);
    if (call === 'POST custom_hostnames') return create(body);
    if (call === 'PUT custom_hostnames/fallback_origin')
      return success({ origin: (service.origin = body.origin) });
    if (call === 'GET custom_hostnames')
      return success(
        await Promise.all(
          hosts
            .filter(({ hostname }) => hostname.includes(searchParams.get('hostname')))
            .map(validated),
        ),
      );
    const host = hosts.find(({ id }) => call.endsWith(`/${id}`));
    if (!host) return refusal(404, 1436, 'The custom hostname was not found.');
    if (method === 'PATCH') {
      const ssl = body.ssl ? { ...body.ssl, status: 'initializing' } : host.ssl;
      return success(Object.assign(host, body, { ssl }), 202);
    }
    service.hostnames.delete(host.hostname);
    return success({ id: host.id });
  }

  const server = createServer(async (request, response) => {
    const [status, json] = await answer(request, JSON.parse((await text(request)) || '{}'));
    response
      .writeHead(status, status === 429 ? { 'retry-after': '1' } : {})
      .end(JSON.stringify(json));
  });
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    Object.assign(env, {
      PANEL_CLOUDFLARE_API: `http://127.0.0.1:${server.address().port}/client/v4`,
      PANEL_CLOUDFLARE_TOKEN: TOKEN,
      PANEL_CLOUDFLARE_ZONE: 'zone1',
      PANEL_CLOUDFLARE_ORIGIN: 'origin.provider.com',
    });
  });
  afterAll(() => void server.close().closeAllConnections());
  return service;
}
