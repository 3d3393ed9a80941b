import { Socket } from 'node:net';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { placeOf } from '../../src/core/api/operation.ts';
import { allOperations } from '../../src/core/api/registry.ts';
import { EFFORT, ODD_VALUES } from '../support/odd-input.ts';
import { ALLOWED } from './access-matrix.ts';
import { attempt, inputOf, people, restoreWorld, server, useWorld } from './access-world.ts';

useWorld();

/** The panel would call the machine that these name. */
const CALLED_BACK = /^servers\.join (address|port)$/;

const refusedHosts = [];
let connecting;
beforeAll(() => {
  const { connect } = Socket.prototype;
  connecting = vi.spyOn(Socket.prototype, 'connect').mockImplementation(function (...args) {
    const { host, path } = args.flat()[0];
    if (path || !host || host === '127.0.0.1') return connect.apply(this, args);
    refusedHosts.push(host);
    return this.destroy(new Error(`A test may not reach ${host}.`));
  });
});
afterAll(() => {
  connecting.mockRestore();
  expect(refusedHosts).toEqual([]);
});

/** As a path or a query can carry it. */
function asText(value) {
  if (Array.isArray(value)) return value.map(asText);
  return typeof value === 'string' ? value.toWellFormed() : JSON.stringify(value);
}

/** Each call starts elsewhere in its list, so that members of one kind share the values out. */
let turn = 0;
function someOf(values, count) {
  const length = Math.min(count, values.length);
  return Array.from({ length }, () => values[turn++ % values.length]);
}

/** Those that its schema takes get through to the handler. The unit tests try all the others. */
function changesFor(op) {
  const changes = Object.entries(op.input.shape).flatMap(([name, schema]) =>
    CALLED_BACK.test(`${op.id} ${name}`)
      ? []
      : ODD_VALUES.map((odd) => (placeOf(op, name) === 'body' ? odd : asText(odd))).map(
          (value) => ({
            name,
            value,
            isTaken: schema.safeParse(value).success,
          }),
        ),
  );
  const takenBy = (member) => changes.filter(({ name, isTaken }) => isTaken && name === member);
  return [
    ...someOf(
      changes.filter(({ isTaken }) => !isTaken),
      1,
    ),
    ...Object.keys(op.input.shape).flatMap((name) => someOf(takenBy(name), EFFORT)),
  ];
}

test.each(allOperations.filter(({ input }) => Object.keys(input.shape).length > 0))(
  '$id never answers an odd input with a 500',
  async (op) => {
    const caller = ['acting', 'owner', 'admin'].find((name) => ALLOWED[op.id]?.includes(name));
    let isChanged = false;
    for (const { name, value } of changesFor(op)) {
      await server.services.db.deleteFrom('rate_limits').execute();
      const { status } = await attempt(caller ?? 'admin', op, {
        ...(await inputOf(op)),
        [name]: value,
      });
      expect.soft(status, `${name} = ${JSON.stringify(value).slice(0, 80)}`).not.toBe(500);
      isChanged ||= op.danger !== 'read' && status < 300;
    }
    if (isChanged) await restoreWorld();
  },
);

test.each([
  ['PUT', 'drafts/bolt', `{"state": {"a": ${'['.repeat(30_000)}${']'.repeat(30_000)}}}`, 400],
  ['POST', 'bolts', '{"__proto__": {"name": "inherited"}}', 422],
  ['POST', 'bolts', '{"data": {"attributes": [], "relationships": {"__proto__": 1}}}', 422],
  ['GET', 'bolts?q=%00%ed%a0%80&__proto__[a]=1&constructor=1', undefined, 200],
  ['GET', 'bolts?page=1&page=2', undefined, 422],
])('an odd request to %s %s, case %#', async (method, path, body, status) => {
  const answer = await server.request(method, path, { token: people.owner.token, body });
  expect(answer.status, answer.text).toBe(status);
});
