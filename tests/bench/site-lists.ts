import assert from 'node:assert/strict';
import { join } from 'node:path';
import { keepHouse } from '../../src/server/housekeeping.ts';
import { startServer } from '../../src/server/server.ts';
import { serverSettingsOf } from '../../src/platform/parts.ts';
import { loadSettings } from '../../src/platform/settings.ts';
import { removeFolder, scratchFolder } from '../support/folders.ts';
import { ADMIN, signIn } from '../support/people.ts';
import { TEST_SETTINGS } from '../support/ports.ts';
import { namesOf, TRADES } from './names.ts';
import { seedCloud } from './seed.ts';

const SIZES = [1000, 100_000];
const TARGET = 2;
const REQUESTS = 600;
const WARM_UP = 60;

const tradeOf = (turn) => TRADES[turn % TRADES.length];

/** What staff type about a site that is in the cloud, or in the last case is not. */
const RARE = [
  ({ brand }) => brand,
  ({ name }) => name,
  ({ domain }) => domain,
  ({ domain }) => `https://${domain}/wp-admin/`,
  ({ brand }) => brand.slice(0, 5),
  ({ brand }) => brand.slice(2),
  ({ brand }) => `${brand}x`,
];
/** The first letters of a name, and words that from one site in a hundred to every second one holds. */
const COMMON = [
  ({ brand }) => brand.slice(0, 1),
  ({ brand }) => brand.slice(0, 2),
  ({ brand }) => brand.slice(0, 3),
  (_names, turn) => tradeOf(turn),
  (_names, turn) => [tradeOf(turn >> 2).slice(1, 5), '.com'][Number(turn % 4 === 0)],
];
const ALL = [...RARE, ...COMMON];

const ORDERS = ['title', 'date'].flatMap((sort) =>
  ['asc', 'desc'].map((direction) => ({ sort, direction })),
);

function typing(path, texts) {
  return (request, size) => {
    const names = namesOf(1 + ((request * 104_729) % size));
    return [path, { q: texts[request % texts.length](names, Math.floor(request / texts.length)) }];
  };
}

/** Each gives the path and query of the nth request to a cloud of some size. */
const CASES = {
  'the site list': (request) => ['environments', ORDERS[request % ORDERS.length]],
  'a search in it': typing('environments', ALL),
  'a search in it, rare texts alone': typing('environments', RARE),
  'search everywhere': typing('search', ALL),
  'autocomplete of sites': typing('autocomplete/sites', ALL),
  'autocomplete of domains': typing('autocomplete/domains', ALL),
  'autocomplete of customers': typing('autocomplete/customers', ALL),
};

async function startCloud(folder, size, log) {
  const data = join(folder, `${size}`);
  const env = { PANEL_ADMIN_EMAIL: ADMIN.email, PANEL_ADMIN_PASSWORD: ADMIN.password };
  const loaded = loadSettings({ data, port: '0' }, { ...env, ...TEST_SETTINGS });
  const settings = { ...serverSettingsOf(loaded, 'key'), database: `${data}.db` };
  const server = await startServer({ settings, web: new Map(), log });
  return { ...server, size };
}

async function timeRequest({ url, token }, [path, query]) {
  const start = performance.now();
  const response = await fetch(`${url}/v1/admin/${path}?${new URLSearchParams(query)}`, {
    headers: { authorization: `Bearer ${token}` },
  });
  const body = await response.text();
  assert.equal(response.status, 200, body);
  return performance.now() - start;
}

function p95(times) {
  return times.toSorted((a, b) => a - b)[Math.ceil(times.length * 0.95) - 1];
}

async function compare(clouds, name, requestOf) {
  const times = clouds.map(() => []);
  for (let request = 0; request < WARM_UP + REQUESTS; request++)
    for (const [index, cloud] of clouds.entries())
      times[index].push(await timeRequest(cloud, requestOf(request, cloud.size)));
  const [baseline, value] = times.map((each) => p95(each.slice(WARM_UP)));
  const [ratio, round] = [value / baseline, (figure) => Number(figure.toFixed(2))];
  return {
    ...{ name: `${name}, p95 in ms`, value: round(value), baseline: round(baseline) },
    ...{ ratio: round(ratio), target: TARGET, met: ratio <= TARGET },
  };
}

/** Two servers in this process, which take turns at each request. */
export async function siteLists() {
  const [folder, clouds, errors, results] = [scratchFolder(), [], [], []];
  const log = { debug() {}, info() {}, error: (...failure) => errors.push(failure) };
  try {
    for (const size of SIZES) clouds.push(await startCloud(folder, size, log));
    for (const { services, size } of clouds) {
      await seedCloud(services, size);
      await keepHouse(services);
    }
    for (const cloud of clouds) cloud.token = (await signIn(cloud.url, ADMIN)).token;
    for (const [name, requestOf] of Object.entries(CASES))
      results.push(await compare(clouds, name, requestOf));
    assert.deepEqual(errors, []);
    return results;
  } finally {
    for (const cloud of clouds) await cloud.stop();
    removeFolder(folder);
  }
}
