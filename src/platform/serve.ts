import { messageOf } from '../core/rules/text.ts';
import { identities } from '../host/identities.ts';
import { createLog } from '../system/log.ts';
import { UsageError } from '../terminal/errors.ts';
import type { Io } from '../terminal/io.ts';
import { textOf, type Given } from '../terminal/joined.ts';
import { firstAdminLines, runningLines, signInLocalCli } from './banner.ts';
import { openDemo } from './demo/demo.ts';
import { runUntilSignal, type Lifetime } from './lifetime.ts';
import { lockHolder, type Part, refuseIfRunning } from './lock.ts';
import { databaseOf } from './parts.ts';
import { EDGE_PORTS, settlePorts, type PortName } from './ports.ts';
import { backUpPlatformNightly } from './recovery/nightly.ts';
import { superviseServer } from './server-child.ts';
import { chosenValues, loadSettings, type Settings } from './settings.ts';
import { claimDataFolder, startAgent, startServerPart } from './start-parts.ts';

const NO_AGENT =
  'This server has no agent of its own. Run `panel agent` with the same data folder.';

const NO_PORTS = { http: null, https: null, ssh: null };

interface Ready {
  readonly lines: string[];
  readonly addresses: {
    url: string;
    http: number | null;
    https: number | null;
    ssh: number | null;
  };
}

async function serveAll(
  lifetime: Lifetime,
  loaded: Settings,
  given: Given,
  io: Io,
  dist: string,
): Promise<Ready> {
  const withAgent = given.agent !== false;
  const parts: Part[] = withAgent ? ['server', 'agent'] : ['server'];
  const ports: PortName[] = withAgent ? ['port', ...EDGE_PORTS] : ['port'];
  // Both come before the data folder is made, so that a refusal leaves nothing behind.
  for (const part of parts) await refuseIfRunning(loaded.data, part);
  const demo = given.demo ? await openDemo(loaded) : undefined;
  const movable = demo ? ports.filter((name) => !loaded.chosen.includes(name)) : [];
  const settings = await settlePorts(demo?.settings ?? loaded, ports, movable);

  // Before the agent starts, if it is the wrong one.
  databaseOf(settings);
  await claimDataFolder(lifetime, settings, parts);
  await demo?.remember(settings);
  const agent = withAgent ? await startAgent(lifetime, settings, 'stop') : undefined;
  const started = await startServerPart(lifetime, settings, dist);
  backUpPlatformNightly(lifetime, settings, chosenValues(given, io.env));
  const { url, firstAdmin } = started;

  const lines = runningLines(
    settings,
    url,
    agent ? agent.status().remedy : (await lockHolder(settings.data, 'agent')) ? null : NO_AGENT,
  );
  // The platform runs, so trouble with the demo or the CLI's config is told and not thrown.
  const warn = (error: unknown): false => {
    io.stderr.write(`${messageOf(error)}\n`);
    return false;
  };
  if (demo) lines.push(...((await demo.fill(url, io, lifetime.signal).catch(warn)) || []));
  else if (firstAdmin)
    lines.push(...firstAdminLines(url, firstAdmin, await signInLocalCli(io, started).catch(warn)));
  const edge = agent
    ? { http: settings.httpPort, https: settings.httpsPort, ssh: settings.sshPort }
    : NO_PORTS;
  return { lines, addresses: { url, ...edge } };
}

async function serveWebOnly(
  lifetime: Lifetime,
  loaded: Settings,
  typed: string,
  dist: string,
): Promise<Ready> {
  const api = (await import('../terminal/transport.ts')).serverUrl(typed);
  const { host, port, uidBase } = await settlePorts(loaded, ['port']);
  const order = { serves: { host, port, api }, uid: identities(uidBase).server };
  const { url } = await superviseServer(lifetime, dist, order, createLog('serve'));
  return {
    lines: [`The web panel is at ${url}, in front of ${api}. Ctrl-C stops it.`],
    addresses: { url, ...NO_PORTS },
  };
}

export function serve(given: Given, io: Io, distFolder: string): Promise<number> {
  const settings = loadSettings(given, io.env);
  const api = textOf(given, 'api');
  if (api !== undefined && given.demo)
    throw new UsageError('--api and --demo cannot be used together.');
  return runUntilSignal(async (lifetime) => {
    const { lines, addresses } = await (api === undefined
      ? serveAll(lifetime, settings, given, io, distFolder)
      : serveWebOnly(lifetime, settings, api, distFolder));
    (given.json ? io.stderr : io.stdout).write(`${lines.join('\n')}\n\n`);
    if (given.json) io.stdout.write(`${JSON.stringify(addresses)}\n`);
  });
}

export function serveAgent(given: Given, io: Io): Promise<number> {
  const loaded = loadSettings(given, io.env);
  return runUntilSignal(async (lifetime) => {
    await refuseIfRunning(loaded.data, 'agent');
    const settings = await settlePorts(loaded, EDGE_PORTS);
    await claimDataFolder(lifetime, settings, ['agent']);
    if (given.join !== undefined || given.url !== undefined) {
      const { joinOrderOf, joinPanel } = await import('./join.ts');
      io.stderr.write(`${await joinPanel(settings, await joinOrderOf(given, io))}\n`);
    }
    const agent = await startAgent(lifetime, settings, given.stopDaemons ? 'stop' : 'leave');
    const { remedy, httpPort: http, httpsPort: https, sshPort: ssh } = agent.status();
    io.stderr.write(`${remedy ?? `The agent serves sites on ports ${http} and ${https}.`}\n`);
    if (given.json) io.stdout.write(`${JSON.stringify({ http, https, ssh })}\n`);
  });
}
