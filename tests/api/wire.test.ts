import { describe, expect, test } from 'vitest';
import { allOperations } from '../../src/core/api/registry.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';
import { createUser } from '../support/people.ts';

const server = useApiServer();
const asAdmin = (method, path, body, headers) =>
  server.request(method, path, { token: server.admin.token, body, headers });

describe('answers', () => {
  test('a Bolt embeds whole sites, and a site points at its Bolt', async () => {
    const { bolt, site } = await createBolt(server.admin, { name: 'Wire shop' });
    const { data } = (await asAdmin('GET', `bolts/${bolt.id}`)).body;
    expect(data).toMatchObject({
      id: bolt.id,
      type: 'bolts',
      attributes: { name: 'Wire shop' },
      relationships: { databases: [] },
    });
    expect(data.relationships.environments).toMatchObject([
      {
        id: site.id,
        type: 'environments',
        attributes: {
          title: 'Wire shop',
          state: 'production',
          webRoot: `/cust/0/wiresh_${bolt.id}/wiresh_${site.id}/site/public`,
        },
        relationships: {
          bolt: { data: { type: 'bolts', id: bolt.id, internalName: bolt.internalName } },
        },
      },
    ]);
  });

  test('a list has links and meta', async () => {
    const person = await createUser(server);
    for (let i = 0; i < 17; i++) await createBolt(person, { site: false });
    const { body } = await server.request('GET', 'bolts?sort=date&page=2', { token: person.token });
    const page = (number) => `${server.url}/v1/bolts?sort=date&page=${number}`;
    expect(body.meta).toEqual({
      current_page: 2,
      from: 16,
      last_page: 2,
      per_page: 15,
      to: 17,
      total: 17,
    });
    expect(body.links).toEqual({ first: page(1), last: page(2), prev: page(1), next: null });
  });

  test('an invalid field gives 422 with an integer code', async () => {
    const { bolt } = await createBolt(server.admin);
    const message = 'The site name must be at least 6 characters long';
    const { status, body } = await asAdmin('POST', 'environments', {
      data: { attributes: { boltId: bolt.id, title: 'abc' } },
    });
    expect([status, body]).toEqual([
      422,
      {
        message,
        errors: [{ title: 'Invalid input', detail: message, message, code: 422, source: 'title' }],
      },
    ]);
  });

  test('OpenAPI describes each operation and its admin twin', async () => {
    const { paths } = (await server.request('GET', 'openapi.json')).body;
    const ids = Object.values(paths).flatMap((methods) =>
      Object.values(methods).map((op) => op.operationId),
    );
    expect(new Set(ids.map((id) => id.replace('admin.', '')))).toEqual(
      new Set(allOperations.map((op) => op.id)),
    );
    expect(new Set(ids).size).toBe(ids.length);
    const { schema } =
      paths['/admin/environments/{siteId}'].patch.requestBody.content['application/json'];
    expect(schema.properties.data.properties.attributes.properties.title).toMatchObject({
      minLength: 6,
      maxLength: 50,
    });
  });

  test('any other path is a page of the panel', async () => {
    expect(await (await fetch(`${server.url}/bolts/1`)).text()).toContain('The web panel');
  });
});

describe('requests', () => {
  test('take ids as text, booleans as numbers, relationships and unknown members', async () => {
    const { bolt } = await createBolt(server.admin);
    const attributes = { title: 'From a client', wordpress: 0, state: null, colour: 'red' };
    const data = {
      type: 'environments',
      links: {},
      attributes,
      relationships: { bolt: { data: { id: `${bolt.id}` } } },
    };
    const { status, body } = await asAdmin(
      'POST',
      'environments',
      `\uFEFF${JSON.stringify({ data })}`,
    );
    expect([status, body.data.attributes.boltId, body.meta.jobId]).toEqual([
      201,
      bolt.id,
      undefined,
    ]);
    expect(
      (await asAdmin('PUT', `bolts/${bolt.id}`, { data: { attributes: { name: 'By PUT' } } }))
        .status,
    ).toBe(200);
  });

  test.each([
    [
      'POST',
      'bolts',
      '{"name": "secret',
      400,
      /^The request body is not valid JSON at position \d+\.$/,
    ],
    ['POST', 'bolts', '"text"', 400, /must be a JSON object/],
    ['POST', 'bolts', JSON.stringify({ name: 'x'.repeat(2 ** 20) }), 413, /larger than 1 MB/],
    ['GET', 'environments/999999', undefined, 404, /Site not found/],
    ['GET', 'environments/99999999999999999999', undefined, 404, /not found/],
    ['GET', 'bolts/abc', undefined, 404, /not found/],
    ['GET', 'bolts?perPage=201', undefined, 422, /between 1 and 200/],
    ['GET', 'bolts?sort=size', undefined, 422, /Choose one of: title, date/],
    ['PUT', 'drafts/bolt', JSON.stringify({ state: { x: 'x'.repeat(2 ** 16) } }), 422, /64 kB/],
  ])('%s %s is refused', async (method, path, body, status, message) => {
    const response = await asAdmin(method, path, body);
    expect([response.status, response.body.errors[0].code]).toEqual([status, status]);
    expect(response.body.message).toMatch(message);
  });

  test.each(['nothing/here', 'bolts/%zz', ''])('the unknown path %j is JSON too', async (path) => {
    const { status, body } = await asAdmin('GET', path);
    expect([status, body.errors[0].title]).toEqual([404, 'Invalid URI']);
  });
});
