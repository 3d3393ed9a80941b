import { expect, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { startServer } from '../../src/server/server.ts';
import { createBolt, newDatabase, serverOptions, useApiServer } from '../support/api-server.ts';

const TOKEN = 'a token for the metrics';
const server = useApiServer({ PANEL_METRICS_TOKEN: TOKEN });
const scrape = (token, url = server.url) =>
  fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } });

test('metrics count requests by route, and show jobs, pending specs and servers', async () => {
  const { bolt } = await createBolt(server.admin, { wordpress: true });
  await server.admin.client.call(api.bolts.show, { boltId: bolt.id });
  await server.request('GET', `bolts/${bolt.id}`);
  await server.request('GET', 'no/such/secret');
  await server.services.db.updateTable('servers').set({ hostname: 'a"b\\c\nd' }).execute();
  const text = await (await scrape(TOKEN)).text();
  const machine = '{server="1",hostname="a\\"b\\\\c\\nd",location="local"}';
  const requests = 'panel_http_request_duration_seconds';
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      `${requests}_count{method="GET",route="/v1/bolts/:boltId",status="401"} 1`,
      `${requests}_bucket{method="GET",route="other",status="404",le="+Inf"} 1`,
      'panel_database_up 1',
      'panel_jobs{kind="install-wordpress",status="pending"} 1',
      'panel_jobs{kind="install-wordpress",status="failed"} 0',
      `panel_server_up${machine} 0`,
      `panel_server_sites${machine} 1`,
      `panel_server_pending_specs${machine} 3`,
    ]),
  );
  expect(text).not.toContain('secret');
});

test("metrics need their own token, and an admin's will not do", async () => {
  for (const token of ['', `${TOKEN}x`, server.admin.token])
    expect((await scrape(token)).status).toBe(401);
});

test("a harmless request id is kept, answered and given to the request's job", async () => {
  const idFor = async (given) =>
    (await server.request('GET', 'bolts', { headers: { 'x-request-id': given } })).headers.get(
      'x-request-id',
    );
  expect(await idFor('Root=1-67891233-abc')).toBe('Root=1-67891233-abc');
  for (const odd of ['', 'two words', '"quoted"', 'x'.repeat(129)])
    expect(await idFor(odd)).toMatch(/^[\da-f-]{36}$/);
  const { body } = await server.request('POST', 'bolts', {
    token: server.admin.token,
    headers: { 'x-request-id': 'order-7' },
    body: { name: 'traced', wordpress: true },
  });
  expect(
    (await server.admin.client.call(api.jobs.show, { jobId: body.meta.jobId })).requestId,
  ).toBe('order-7');
});

test('a server logs each request without its query, and answers while it tells the balancer to leave', async () => {
  const options = serverOptions(server.folder, await newDatabase(server.folder), {
    PANEL_DRAIN_SECONDS: '2',
  });
  const lines = [];
  const log = { ...options.log, debug: (message, fields) => lines.push({ message, ...fields }) };
  const { url, stop } = await startServer({ ...options, log });
  const health = async () => {
    const response = await fetch(`${url}/healthz`);
    return [response.status, (await response.json()).status];
  };
  expect([await health(), (await scrape(TOKEN, url)).status]).toEqual([[200, 'ok'], 404]);
  const stopped = stop();
  const [leaving, answer] = await Promise.all([
    health(),
    fetch(`${url}/v1/bolts?access_token=bps_secret`, { headers: { 'x-request-id': 'last' } }),
  ]);
  await stopped;
  expect([leaving, answer.status]).toEqual([[503, 'stopping'], 401]);
  expect(lines).toContainEqual(
    expect.objectContaining({ requestId: 'last', method: 'GET', route: '/v1/bolts', status: 401 }),
  );
  expect(JSON.stringify(lines)).not.toContain('bps_secret');
});
