import { boltsApi } from '../../core/api/bolts.ts';
import { hasStatus } from '../../core/api/errors.ts';
import { sitesApi, type Site } from '../../core/api/sites.ts';
import { usersApi } from '../../core/api/users.ts';
import type { Client } from '../../core/client/client.ts';
import { watchJob } from '../../core/client/jobs.ts';
import { statusOf } from '../../core/views/status.ts';
import type { Io } from '../../terminal/io.ts';
import { openContexts, openSession, requestToken } from '../../terminal/session.ts';
import { ownCommand, section } from '../banner.ts';
import type { DemoState, DemoUser } from './state.ts';

interface Filling {
  readonly url: string;
  readonly io: Io;
  readonly signal: AbortSignal;
  readonly state: DemoState;
  save(): Promise<void>;
}

/** Signs in through the API, and gives the CLI a context of that name. */
async function signIn({ url, io }: Filling, name: string, user: DemoUser): Promise<Client> {
  const token = await requestToken(url, user.email, user.password);
  const contexts = await openContexts(io.env);
  await contexts.signIn({ name, url, email: user.email }, token);
  if (!contexts.current()) contexts.use(name);
  return (await openSession({ url, token })).client;
}

async function createUsers(admin: Client, { staff, customer }: DemoState['users']): Promise<void> {
  const unlessMade = (error: unknown): void => {
    if (!hasStatus(error, 422)) throw error;
  };
  await admin.call(usersApi.createStaff, { ...staff, name: 'Demo Staff' }).catch(unlessMade);
  await admin
    .call(usersApi.createCustomer, { ...customer, name: 'Demo Customer' })
    .catch(unlessMade);
}

/** Gives nothing if the person has deleted the demo's site since. */
async function demoSite(filling: Filling, customer: Client): Promise<Site | undefined> {
  const { state, io, signal } = filling;
  if (state.boltId === undefined) {
    io.stderr.write('Setting up the demo...\n');
    const order = { name: 'demo-shop', wordpress: true, requestKey: 'demo' };
    state.boltId = (await customer.call(boltsApi.create, order)).id;
    await filling.save();
  }
  const [first] = (await customer.call(sitesApi.list, { boltId: state.boltId, sort: 'date' })).rows;
  if (!first) return undefined;
  if (first.activeJobId !== null) await watchJob(customer, first.activeJobId, { signal });
  const site = await customer.call(sitesApi.show, { siteId: first.id });
  if (site.hasUnseenPassword) {
    state.wordpress = await customer.call(sitesApi.revealWordpressLogin, { siteId: site.id });
    await filling.save();
  }
  return site;
}

function siteLines(site: Site, { wordpress }: DemoState): string[] {
  const missing =
    site.activeJobId === null ? 'not installed; see `jobs list`' : statusOf(site.status).word;
  const login = wordpress ? ` (${wordpress.username} / ${wordpress.password})` : '';
  return section("The demo's WordPress site", [
    ['Site', site.internalUrl],
    ['WordPress', site.cms ? `${site.internalUrl}/wp-admin/${login}` : missing],
  ]);
}

export async function fillDemo(filling: Filling): Promise<string[]> {
  const { users } = filling.state;
  const admin = await signIn(filling, 'demo', users.admin);
  if (filling.state.boltId === undefined) await createUsers(admin, users);
  const site = await demoSite(filling, await signIn(filling, 'demo-customer', users.customer));
  const panel = `${ownCommand()} --context demo`;
  return [
    ...(site ? siteLines(site, filling.state) : []),
    ...section(
      'Sign in to the web panel as',
      Object.entries(users).map(([role, { email, password }]) => [role, `${email} / ${password}`]),
    ),
    ...section('In another terminal, in this folder', [
      ['', `${panel} sites list`],
      ['', `${panel} bolts create my-shop --wordpress --if-not-exists`],
      ['', `${panel} tui`],
    ]),
  ];
}
