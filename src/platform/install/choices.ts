import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { edgeAddresses } from '../../agent/addresses.ts';
import type { JsonObject } from '../../core/client/envelope.ts';
import { kebabCase, listed } from '../../core/rules/text.ts';
import { UsageError } from '../../terminal/errors.ts';
import { canPrompt, type Io } from '../../terminal/io.ts';
import { type Given, textOf } from '../../terminal/joined.ts';
import { ask } from '../../terminal/prompts.ts';
import { SETTINGS } from '../recovery/parts.ts';
import { chosenValues, type Settings, settingsFrom, variableFor } from '../settings.ts';
import { schemaOf } from './first-start.ts';
import { hostsSites, type Installation, type Role, ROLES, runsServer } from './installation.ts';
import { listeners, sshdPorts } from './listeners.ts';
import { readInstalled } from './units.ts';

const FIRST_SSH_PORT = 2222;

const QUESTIONS = {
  baseDomain: 'The domain that sites get their first names below, such as example.net:',
  panelDomain: "The panel's own domain, such as panel.example.com:",
  adminEmail: "The first admin's email address:",
};

function roleOf(given: Given, earlier?: Role): Role {
  const typed = textOf(given, 'role') ?? earlier ?? (given.join === undefined ? 'all' : 'agent');
  const role = ROLES.find((known) => known === typed);
  if (!role) throw new UsageError(`There is no role "${typed}". Choose ${ROLES.join(', ')}.`);
  if (earlier && role !== earlier)
    throw new UsageError(
      `This machine is installed with the role ${earlier}. To give it another, first stop, disable and delete its bolt-panel units.`,
    );
  // The first machine joins its own running panel, so that other replicas can reach its agent.
  if (role !== 'agent' && earlier !== 'all' && (given.join ?? given.url) !== undefined)
    throw new UsageError(
      '--join and --url are for a further hosting machine, whose role is agent.',
    );
  return role;
}

function lacking(
  role: Role,
  { chosen, publicUrl }: Settings,
  isNew: boolean,
): (keyof typeof QUESTIONS)[] {
  const needed = {
    baseDomain: role !== 'agent',
    // With `publicUrl`, the operator has put something else in front of the panel.
    panelDomain: role === 'all' && !publicUrl,
    adminEmail: isNew,
  };
  return (Object.keys(QUESTIONS) as (keyof typeof needed)[]).filter(
    (name) => needed[name] && !chosen.includes(name),
  );
}

async function askFor(
  io: Io,
  given: Given,
  names: (keyof typeof QUESTIONS)[],
): Promise<JsonObject> {
  if (names.length > 0 && (given.yes || !canPrompt(io)))
    throw new UsageError(`Give ${listed(names.map((name) => `--${kebabCase(name)}`))}.`);
  const answers: JsonObject = {};
  for (const name of names) answers[name] = await ask(io, QUESTIONS[name]);
  return answers;
}

async function defaultsFor(role: Role, root: string, { chosen }: Settings): Promise<JsonObject> {
  const host = edgeAddresses('::').ipv6 ? '::' : '0.0.0.0';
  if (!hostsSites({ role })) return { host };
  const taken = chosen.includes('sshPort')
    ? []
    : [...(await sshdPorts(root)), ...(await listeners()).map(({ port }) => port)];
  let sshPort = FIRST_SSH_PORT;
  while (taken.includes(sshPort)) sshPort += 1;
  return { host, httpPort: '80', httpsPort: '443', sshPort: `${sshPort}` };
}

function checkRole({ role, settings }: Installation): void {
  if (role !== 'all' && settings.panelDomain)
    throw new UsageError(
      'Only a machine with the role all has both the panel and an edge, which panelDomain needs.',
    );
  if (role !== 'server') return;
  if (!settings.databaseUrl)
    throw new UsageError(
      `A replica shares a PostgreSQL database. Set ${variableFor('databaseUrl')}.`,
    );
  if (!settings.publicUrl)
    throw new UsageError(
      `A replica stands behind a load balancer. Set ${variableFor('publicUrl')} to its address.`,
    );
}

/** Flags and variables, then the settings file and the earlier installation, then answers and defaults. */
export async function chooseInstallation(typed: Given, io: Io): Promise<Installation> {
  const root = resolve(textOf(typed, 'root') ?? '/');
  const earlier = await readInstalled(root);
  const role = roleOf(typed, earlier?.role);
  const named = textOf(typed, 'config') ?? io.env.PANEL_CONFIG;
  const given = {
    ...typed,
    data: typed.data ?? io.env.PANEL_DATA ?? earlier?.data,
    config:
      named ?? (earlier && existsSync(earlier.settingsFile) ? earlier.settingsFile : undefined),
  };
  const chosen = chosenValues(given, io.env);
  const found = settingsFrom(chosen, io.env);
  if (earlier && earlier.data !== found.data)
    throw new UsageError(
      `This machine is installed with the data folder ${earlier.data}. Leave --data out, or first stop, disable and delete its bolt-panel units.`,
    );
  const isNew = runsServer({ role }) && (await schemaOf(found)) === 'empty';
  const answers = await askFor(io, given, lacking(role, found, isNew));
  const values = { ...(await defaultsFor(role, root, found)), ...chosen, ...answers };
  const settingsFile = resolve(given.config ?? join(found.data, SETTINGS));
  const installation = { role, root, settingsFile, values, settings: settingsFrom(values, io.env) };
  checkRole(installation);
  return installation;
}
