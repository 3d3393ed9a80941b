// CONTRIBUTING.md says how to run this for longer, and with another seed.
import { expect, it } from 'vitest';
import { MINUTE } from '../../src/core/rules/dates.ts';
import { isRoot } from '../support/folders.ts';
import {
  expectAllThere,
  expectNoDrift,
  expectNoJobHangs,
  finishRemovals,
} from './faults/checks.ts';
import { Clients } from './faults/clients.ts';
import { faultsOfRound } from './faults/faults.ts';
import { jobFacts } from './faults/job-facts.ts';
import { randomOf } from './faults/random.ts';
import { setScene } from './faults/scene.ts';
import { siteFacts, staffFacts } from './faults/setting-facts.ts';
import { Victim } from './faults/victim.ts';

const SEED = process.env.FAULT_SEED || '1';
const ROUNDS = Number(process.env.FAULT_ROUNDS || 1);

it.runIf(isRoot)(
  `loses nothing while processes die and the disk fills (FAULT_SEED=${SEED} FAULT_ROUNDS=${ROUNDS})`,
  { timeout: ROUNDS * 10 * MINUTE },
  async () => {
    expect(ROUNDS).toBeGreaterThanOrEqual(1);
    const victim = await Victim.start();
    const scene = await setScene(victim.platform);
    const settings = [
      ...scene.sites.flatMap((site) => siteFacts(scene, site)),
      ...staffFacts(scene),
    ];
    const jobs = jobFacts(scene);
    const facts = [...settings, ...jobs];
    for (const fact of facts) await fact.begin();

    for (let round = 1; round <= ROUNDS; round++) {
      const random = randomOf(`${SEED} ${round}`);
      const hands = [...random.deal(settings, 3), ...random.deal(jobs, 2)];
      const clients = new Clients(victim, hands, random);
      try {
        for (const fault of faultsOfRound(round, random)) {
          await clients.goOn();
          await fault({ victim, clients, scene, random });
        }
      } finally {
        await clients.stop();
      }
      await expectNoJobHangs(scene);
      await finishRemovals(facts, clients);
      expect(clients.problems).toEqual([]);
      await expectAllThere(facts);
      await expectNoDrift(scene);
    }

    // With the faults over, every kind of change works again.
    const calm = new Clients(victim, [], randomOf(`${SEED} calm`));
    const outcomes = await Promise.all(facts.map((fact) => calm.change(fact)));
    expect(outcomes.filter(({ result }) => result !== 'acknowledged')).toEqual([]);
    await expectAllThere(facts);
  },
);
