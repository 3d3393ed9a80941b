import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { type IncomingMessage, request, type RequestOptions } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { localAddress } from '../../agent/addresses.ts';
import { fingerprintOf } from '../../agent/processes/plan.ts';
import { objectOf } from '../../core/client/envelope.ts';
import { MINUTE, SECOND } from '../../core/rules/dates.ts';
import { PRIVATE_FILE, readIfExists, writeWhole } from '../../system/files.ts';
import { run } from '../../system/launch.ts';
import { VERSION } from '../../system/version.ts';
import { agentSocketOf } from '../folders.ts';
import { panelHostOf } from '../parts.ts';
import type { Settings } from '../settings.ts';
import type { Installation, Step } from './installation.ts';
import { settingsText } from './settings-file.ts';
import { isActive, systemctl } from './systemd.ts';
import { type Service, servicesFor, unitName, unitText } from './units.ts';

/** A large database takes a while to save and migrate. */
const LONGEST_START = 30 * MINUTE;

/** Two builds may have one version number. The chunks' names hold their digests. */
async function buildDigest(dist: string): Promise<string> {
  const hash = createHash('sha256').update(process.version);
  for (const file of ['main.cjs', 'server.js', 'web/index.html'])
    hash.update(await readFile(join(dist, file)));
  for (const file of (await readdir(join(dist, 'parts'))).sort())
    hash.update(await readFile(join(dist, 'parts', file)));
  return hash.digest('hex');
}

async function serverAnswers(settings: Settings): Promise<boolean> {
  const target = {
    host: localAddress(panelHostOf(settings)),
    port: settings.port,
    path: '/healthz',
  };
  return (await send(target))?.statusCode === 200;
}

async function agentAnswers({ data }: Settings): Promise<boolean> {
  const response = await send(
    { socketPath: agentSocketOf(data), method: 'POST', path: '/status' },
    '{}',
  );
  if (!response) return false;
  const { remedy } = objectOf(objectOf(await json(response)).result);
  if (typeof remedy === 'string') throw new Error(`The agent runs, but cannot host. ${remedy}`);
  return true;
}

function send(target: RequestOptions, body?: string): Promise<IncomingMessage | undefined> {
  return new Promise((resolve) => {
    request({ ...target, agent: false, signal: AbortSignal.timeout(5 * SECOND) }, resolve)
      .on('error', () => resolve(undefined))
      .end(body);
  });
}

const ANSWERS: Record<Service, (settings: Settings) => Promise<boolean>> = {
  server: serverAnswers,
  daemons: () => Promise.resolve(true),
  agent: agentAnswers,
};

async function start(installation: Installation, service: Service, verb: string): Promise<void> {
  const name = unitName(service);
  await run(systemctl(installation, 'daemon-reload'));
  await run(systemctl(installation, verb, name));
  for (
    const deadline = Date.now() + LONGEST_START;
    !(await ANSWERS[service](installation.settings));
    await sleep(SECOND / 4)
  ) {
    if (Date.now() > deadline || !(await isActive(installation, service)))
      throw new Error(`${name} did not start. It says why in: journalctl -e -u ${name}`);
  }
}

/** A service is restarted when the program, its unit or the settings are not those that it was last started with. */
export async function serviceSteps(installation: Installation, dist: string): Promise<Step[]> {
  const [build, settings] = [await buildDigest(dist), settingsText(installation)];
  const step = async (service: Service): Promise<Step> => {
    const name = unitName(service);
    const markPath = join(installation.settings.data, `${service}.started`);
    const mark = fingerprintOf(build, settings, unitText(installation, service));
    const active = await isActive(installation, service);
    // A restart of the daemons would fail requests. The agent brings them up to date while they serve.
    if (active && (service === 'daemons' || (await readIfExists(markPath)) === mark))
      return { name: 'Service', detail: `${name} is running` };
    const verb = active ? 'restart' : 'start';
    return {
      name: 'Service',
      detail: active
        ? `restart ${name}, with version ${VERSION} and the present settings`
        : `start ${name}`,
      async apply() {
        await start(installation, service, verb);
        await writeWhole(markPath, mark, PRIVATE_FILE);
      },
    };
  };
  return Promise.all(servicesFor(installation).map(step));
}
