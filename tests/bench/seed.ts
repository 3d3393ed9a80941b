import { sql } from 'kysely';
import { DAY } from '../../src/core/rules/dates.ts';
import { planTerms } from '../../src/core/rules/plans.ts';
import { termsText } from '../../src/server/catalogue/plans.ts';
import { timestamp } from '../../src/server/services.ts';
import { namesOf } from './names.ts';

/** All else grows with the sites, which come in thousands. */
function sizesFor(sites) {
  return { sites, bolts: (sites * 3) / 10, customers: sites / 10, servers: sites / 1000 };
}

/** The seeded ids start above this, so that they leave room for records that are really hosted. */
export const BASE = 100;

// Each value below is SQL, in which `n` is the row's number.
const ID = `${BASE} + n`;
const oneOf = (count) => `${BASE} + 1 + n % ${count}`;
const text = (value) => `'${value}'`;
const every = (nth, value, otherwise = 'null') =>
  `case when n % ${nth} = 0 then ${value} else ${otherwise} end`;
/** Names are in another order than ids, as real ones are. */
const named = (stem) => `'${stem}' || (n * 7919 % 100003)`;
/** As long as the real thing, since the rows' width decides how much a scan reads. */
const filler = (length) => text('x'.repeat(length));
const [BRAND, NAME, STEM, DOMAIN] = ['brand', 'name', 'stem', 'domain'].map(
  (part) => `(select ${part} from names where id = n)`,
);
const NAME_KEY = `lower(${NAME})`;
const INTERNAL_NAME = `${STEM} || '-' || (${ID})`;

function people({ customers }) {
  const email = `${BRAND} || '@example.com'`;
  return [
    ['customers', customers, { id: ID, name: NAME, is_provider: 0 }],
    [
      'users',
      customers,
      {
        ...{ id: ID, customer_id: ID, email, name: NAME, name_key: NAME_KEY },
        ...{ role: text('customer'), password_hash: filler(97) },
        signup_state: every(500, text('manual_verification_needed'), text('signup_complete')),
      },
    ],
    [
      'lockdowns',
      Math.ceil(customers / 200),
      { customer_id: ID, lock_type: text('soft'), comment: text('Spam'), created_by: email },
    ],
    [
      'ssh_keys',
      customers,
      { id: ID, user_id: ID, line: filler(80), comment: email, key_type: filler(7), bits: 256 },
    ],
  ];
}

function hosting({ servers, customers, bolts, sites, day, sealed, baseDomain }) {
  const state = { revision: 1, applied_revision: 1, record_id: ID, server_id: oneOf(servers) };
  return [
    [
      'servers',
      servers,
      {
        ...{ id: ID, hostname: named('web'), location: text('local'), status: text('waiting') },
        ...{ was_ready: 0, http_port: 80, https_port: 443, is_legacy: 0, dedicated: 0 },
      },
    ],
    [
      'bolts',
      bolts,
      {
        ...{ id: ID, customer_id: oneOf(customers), server_id: oneOf(servers) },
        ...{ name: NAME, name_key: NAME_KEY, internal_name: INTERNAL_NAME },
        plan_terms: text(termsText(planTerms.parse({ id: 'pro', name: 'Pro', sites: 10 }))),
        ...{ plan: text('pro'), period: text('month'), term_anchor: day(-9) },
        ...{ deleted_at: every(199, day(-1)), erase_at: every(199, day(9)) },
      },
    ],
    [
      'subscriptions',
      bolts,
      { bolt_id: ID, currency: text('USD'), items: text('[]'), renews_at: day(20) },
    ],
    ['bolt_months', bolts, { bolt_id: ID, month: `substr(${day(0)}, 1, 7)`, dynamic: 'n % 977' }],
    [
      'sites',
      sites,
      {
        ...{ id: ID, bolt_id: oneOf(bolts), title: NAME, title_key: NAME_KEY },
        ...{ internal_name: INTERNAL_NAME, state: text('production'), cache_mode: text('static') },
        ...{ php_memory_limit: 256, php_version: text('8.2'), disabled_reason: every(999, "'No'") },
        ...{ api_key: sealed(47), api_key_hash: `${filler(58)} || n` },
      },
    ],
    ['desired_states', bolts, { kind: text('bolt'), ...state }],
    ['desired_states', sites, { kind: text('site'), ...state }],
    [
      'databases',
      sites,
      {
        ...{ id: ID, bolt_id: oneOf(bolts), name: named('wp'), name_key: named('wp') },
        ...{ db_name: `'wp_db' || (${ID})`, password: sealed(24) },
      },
    ],
    ['site_databases', sites, { site_id: ID, database_id: ID }],
    [
      'cronjobs',
      sites,
      {
        ...{ site_id: ID, command: named('php task'), schedule: text('0 3 * * *'), active: 1 },
        ...{ comment: text(''), notifications: text('errors') },
      },
    ],
    ['ssh_grants', bolts, { site_id: ID, key_id: oneOf(customers) }],
    [
      'internal_certificates',
      sites,
      {
        ...{ site_id: ID, hostname: `${INTERNAL_NAME} || '.${baseDomain}'` },
        ...{ bundle: sealed(1400), renew_at: day(50) },
      },
    ],
    [
      'certificates',
      sites,
      {
        ...{ id: ID, site_id: ID, type: text('LETS_ENCRYPT'), challenge: text('http') },
        ...{ domain: DOMAIN, names: `'["' || ${DOMAIN} || '"]'`, is_wildcard: 0, auto_renew: 1 },
        ...{ link_to: text('[]'), failures: 0, bundle: sealed(3000), fingerprint: filler(95) },
        ...{ expires_at: every(500, day(9), day(60)), renew_at: day(30), due_at: day(30) },
        failure: every(500, text('The name does not point here.')),
      },
    ],
    [
      'domains',
      sites,
      { site_id: ID, name: `${INTERNAL_NAME} || '.${baseDomain}'`, is_internal: 1 },
    ],
    [
      'domains',
      sites,
      {
        ...{ site_id: ID, name: DOMAIN, is_internal: 0 },
        ...{ certificate_id: ID, served_fingerprint: filler(95) },
      },
    ],
  ];
}

function history({ servers, customers, bolts, sites, day, sealed }) {
  const entries = 10 * sites;
  return [
    [
      'site_figures',
      10 * sites,
      {
        ...{ bolt_id: `${BASE} + 1 + (n - 1) / 34`, site_id: 'n', span: text('day') },
        period: `substr(${day(-1)}, 1, 10)`,
      },
    ],
    [
      'jobs',
      sites,
      {
        ...{ kind: text('deploy'), title: named('Deploy '), title_key: named('deploy ') },
        ...{ status: every(50, text('failed'), text('completed')), input: filler(200) },
        ...{ steps: text('[]'), locks: text('[]'), cancelable: 0, cancel_requested: 0 },
        ...{ removes: 0, crashes: 0, server_id: oneOf(servers), customer_id: oneOf(customers) },
        ...{ bolt_id: oneOf(bolts), site_id: ID, run_after: day(-9) },
        finished_at: every(1000, day(0), day(-9)),
      },
    ],
    [
      'mails',
      sites,
      {
        ...{ recipient: `${named('person')} || '@example.com'`, subject: named('News of ') },
        ...{ subject_key: named('news of '), body: sealed(300), status: text('sent') },
        ...{ attempts: 1, send_after: day(-9) },
      },
    ],
    [
      'edge_calls',
      sites,
      { method: text('POST'), path: named('custom_hostnames/'), http_status: 200 },
    ],
    [
      'edge_blocks',
      sites / 10,
      {
        ...{ kind: text('ip'), reason: text('Scanning'), created_by: text('staff@example.com') },
        ...{ value: `'2001:db8::' || (n - 1)`, value_key: `'2001:db8::' || (n - 1)` },
      },
    ],
    [
      'audit_entries',
      entries,
      {
        actor: `'person' || (n % ${customers}) || '@example.com'`,
        ...{ user_id: oneOf(customers), status: every(40, 422, 200), ip: text('198.51.100.7') },
        ...{ site_id: oneOf(sites), customer_id: oneOf(customers) },
        operation: every(5, text('auth.login'), text('sites.update')),
        input: `'{"siteId":"' || (${oneOf(sites)}) || '","cacheMode":"all"}'`,
        created_at: `case when n > ${entries * 0.997} then ${day(0)} else ${day(-9)} end`,
      },
    ],
  ];
}

const TIMELESS = /^(bolt_months|desired_states|site_databases|site_figures|internal_certificates)$/;

async function writeNames(db, count) {
  const names = JSON.stringify(Array.from({ length: count + 1 }, (_, n) => namesOf(n)));
  await sql`create temp table names (id integer primary key, brand, name, stem, domain)`.execute(
    db,
  );
  await sql`insert into names select key, value ->> 'brand', value ->> 'name', value ->> 'stem',
    value ->> 'domain' from json_each(${names})`.execute(db);
}

/** Writes a cloud straight into the database. Its servers have no agents. */
export async function seedCloud(services, sites = 100_000) {
  await writeNames(services.db, sites);
  const helpers = {
    ...sizesFor(sites),
    day: (days) => text(timestamp(services, days * DAY)),
    sealed: (length) => text(services.secrets.seal('x'.repeat(length))),
    baseDomain: services.settings.baseDomain,
  };
  for (const [table, count, given] of [people, hosting, history].flatMap((part) => part(helpers))) {
    const values = TIMELESS.test(table) ? given : { created_at: helpers.day(-9), ...given };
    const statement = `with recursive numbers (n) as
      (select 1 union all select n + 1 from numbers where n < ${count})
      insert into ${table} (${Object.keys(values)}) select ${Object.values(values)} from numbers`;
    await sql.raw(statement).execute(services.db);
  }
}
