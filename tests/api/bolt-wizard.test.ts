import { expect, test } from 'vitest';
import { UnreachableError } from '../../src/core/api/errors.ts';
import { api } from '../../src/core/api/registry.ts';
import { createClient } from '../../src/core/client/client.ts';
import { boltFlow } from '../../src/core/flows/bolt/flow.ts';
import { FlowRunner } from '../../src/core/flows/runner.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';
import { createUser } from '../support/people.ts';

const server = useApiServer({ PANEL_FREE_BOLTS: '2' });

async function open(client, answers) {
  const runner = new FlowRunner(boltFlow, { client });
  await runner.open();
  if (answers) await runner.send({ type: 'answer', answers });
  const steps = async (...types) => {
    const seen = [];
    for (const type of types)
      seen.push(await runner.send({ type }).then(() => runner.getState().step));
    return seen;
  };
  return { runner, steps, state: runner.getState };
}

const boltCount = async ({ client }) => (await client.call(api.bolts.list, {})).meta.total;
const draftOf = async ({ client }) => (await client.call(api.drafts.show, { flow: 'bolt' })).state;

test('moves forward and back, and never back past the creation', async () => {
  const person = await createUser(server);
  const { steps, state } = await open(person.client, { name: 'wizard' });
  expect(await steps('back', 'next', 'next', 'back', 'next', 'next')).toEqual([
    'url',
    'basics',
    'location',
    'basics',
    'location',
    'installation',
  ]);
  expect(await boltCount(person)).toBe(0);
  expect(await steps('next', 'back', 'next')).toEqual(['done', 'done', 'done']);
  expect(state().pending).toContain('waiting for a server');
  expect([await boltCount(person), await draftOf(person)]).toEqual([1, null]);
});

test('a refusal leads back to the step that asked', async () => {
  const person = await createUser(server);
  const { runner, steps, state } = await open(person.client);
  expect([await steps('next'), state().errors]).toEqual([
    ['url'],
    { name: 'The Bolt name cannot be empty' },
  ]);
  await runner.send({ type: 'answer', answers: { name: 'taken later' } });
  await steps('next', 'next', 'next');
  await createBolt(person, { name: 'taken later' });
  expect([await steps('next'), state().errors]).toEqual([
    ['url'],
    { name: 'This account already has a Bolt of that name.' },
  ]);
});

test('the limit of free Bolts is met where the plan is chosen, and not by staff', async () => {
  const person = await createUser(server);
  const [{ bolt }] = [await createBolt(person), await createBolt(person)];
  const { steps, state } = await open(person.client, { name: 'third' });
  expect([await steps('next', 'next'), state().errors.plan]).toEqual([
    ['basics', 'basics'],
    'Free Bolts Limit Reached. An account can have 2 free Bolts. Delete one to make room.',
  ]);
  const customerId = `${person.user.account_id}`;
  const byStaff = await open(server.admin.client, { name: 'third', customerId });
  expect(await byStaff.steps('next', 'next')).toEqual(['basics', 'location']);
  await byStaff.runner.quit('discard');
  await person.client.call(api.bolts.delete, { boltId: bolt.id, cancelImmediately: true });
  expect([await steps('next'), state().errors]).toEqual([['location'], {}]);
});

test('quitting saves or deletes the progress, for this user alone', async () => {
  const [person, other] = [await createUser(server), await createUser(server)];
  const first = await open(person.client, { name: 'saved', plan: 'scale' });
  await first.steps('next', 'next');
  await first.runner.quit('save');
  expect(await draftOf(other)).toBe(null);
  const second = await open(person.client);
  expect(second.state()).toMatchObject({
    step: 'location',
    answers: { name: 'saved', plan: 'scale' },
  });
  await second.runner.quit('discard');
  expect((await open(person.client)).state()).toMatchObject({ step: 'url', answers: { name: '' } });
});

test('a draft that makes no sense starts the wizard afresh', async () => {
  const { client } = await createUser(server);
  await client.call(api.drafts.save, { flow: 'bolt', state: { step: 'elsewhere' } });
  expect((await open(client)).state()).toMatchObject({ step: 'url', busy: false });
});

test.each(['retry', 'resume'])(
  'when the answer to the creation is lost, %s makes no second Bolt',
  async (way) => {
    const person = await createUser(server);
    let lost = false;
    const lossy = createClient(async (request) => {
      const response = await person.transport(request);
      if (lost || request.path !== '/v1/bolts') return response;
      lost = true;
      throw new UnreachableError('The line dropped.');
    });
    const first = await open(lossy, { name: 'only once' });
    await first.steps('next', 'next', 'next', 'next');
    expect(first.state()).toMatchObject({ step: 'finalizing', failure: 'The line dropped.' });
    if (way === 'retry') await first.steps('retry');
    const { state } = way === 'retry' ? first : await open(person.client);
    expect([state().step, await boltCount(person)]).toEqual(['done', 1]);
  },
);
