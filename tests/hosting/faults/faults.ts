import { runSql } from '../../parity/scenes.ts';
import { textAt } from '../../support/visit.ts';

const DAEMONS = [
  ...['haproxy', 'varnish', 'nginx', 'mariadb', 'sshd', 'firewall'],
  ...['relay-wake', 'relay-access', 'relay-firewall'],
];

const KILLS = [
  ({ victim }) => victim.killServer(),
  ({ victim }) => victim.killAgent(),
  ...DAEMONS.map(
    (name) =>
      ({ victim }) =>
        victim.killDaemon(name),
  ),
  ({ victim, scene }) =>
    victim.killDaemon('php-', () =>
      textAt(scene.pageUrl(scene.source), { rejectUnauthorized: false }),
    ),
];

function alone(kill) {
  return async (world) => {
    const isBack = await kill(world);
    await world.clients.goOn(2);
    await isBack();
  };
}

function fullDisk({ victim, clients }) {
  return victim.disk.whileFull(() => clients.goOn(30), { isOnlyFault: true });
}

/** SQLite writes over its old log, and so can go on for a while on a full disk. With a short log it cannot. */
async function fullDiskForRecords(world) {
  runSql(world.victim.platform, 'pragma wal_checkpoint(truncate)');
  await world.clients.goOn();
  await fullDisk(world);
}

/** It cannot start again until there is room. */
function onFullDisk(kill) {
  return async (world) => {
    const { victim, clients } = world;
    const isBack = await kill(world);
    await victim.disk.whileFull(() => clients.goOn(15), { isOnlyFault: false });
    await isBack();
  };
}

/** Every kind once. Later rounds add more of the heavy ones, and some that come together. */
export function faultsOfRound(round, random) {
  const [server, agent] = KILLS;
  const more = [
    ...[alone(server), alone(agent), fullDiskForRecords],
    ...[random.pick([server, agent]), random.pick(KILLS), random.pick(KILLS)].map(onFullDisk),
  ];
  const all = [...KILLS.map(alone), fullDisk, fullDiskForRecords];
  return random.shuffle(round > 1 ? [...all, ...more] : all);
}
