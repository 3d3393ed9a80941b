import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { allActions } from '../../src/core/actions/registry.ts';
import { api } from '../../src/core/api/registry.ts';
import { ROOT } from '../support/folders.ts';

// The parity test takes each listed action through all three front ends. Here is all that it leaves
// out, with the reasons.

const ACTIONS_APART = {
  'It is a wizard in the TUI and on the web, with tests of its own': 'git.connect copies.start',
  "It leads to Stripe's own pages, and is tested with the checkout": 'invoices.pay invoices.portal',
  'It is done before signing in, and is tested with the accounts':
    'signup.signUp signup.requestReset',
  "It is done before signing in, on the mailed link's page or in the CLI":
    'signup.resendMail signup.resetPassword',
};

/** For each reason, the operations that some front ends never call. */
const NOT_CALLED = {
  'Another program calls it: a git host, Stripe, a joining agent, a code generator': {
    'cli tui web': 'git.hook invoices.stripeEvent servers.join catalogue.openApi',
  },
  'It is the form that other v1 clients use of a call that all front ends make': {
    'cli tui web': `bolts.replace cronjobs.create cronjobs.updateInSite cronjobs.deleteInSite
      databases.create`,
  },
  'Retry does all the steps of a CDN order that are due': {
    'cli tui web': 'cdn.nextStep cdn.verifyOwnership cdn.verifySsl cdn.verifyRouting',
  },
  'Its answer is part of a wider one, which is shown': {
    'cli tui web': `cdn.status php.versions servers.checkNextgen statistics.metric
      statistics.metricBySite vulnerabilities.autoUpdate`,
    'cli tui': `copies.latest cronjobs.listInSite databases.listInBolt domains.listInSite
      malware.ofSite search.autocomplete security.scanner transfers.validate`,
    'tui web': 'git.show',
    cli: 'malware.cleanupHistory servers.ofSite sites.listInBolt users.show',
    tui: 'vulnerabilities.feedSummary',
  },
  'The browser loads it by the address in the profile, and a terminal shows no pictures': {
    'cli tui web': 'account.picture',
  },
  'It is a link to or from a page in a browser': {
    'cli tui': 'account.learning account.feedbackSignIn auth.useLink',
    tui: 'signup.verifyEmail',
  },
  'In a terminal a country is typed, by its code or its name': { 'cli tui': 'signup.countries' },
  'It needs the whole terminal, and its pipes': { 'tui web': 'sites.exec databases.shell' },
  'It gives a file for a trust store, which is filled from a shell': {
    'tui web': 'catalogue.localCa',
  },
  '`--as` acts for a customer for one command, so there is no start to record': {
    cli: 'users.actFor',
  },
};

const wordsOf = (text) => text.split(/\s+/);

function sourceOf(...folders) {
  return folders
    .flatMap((folder) =>
      readdirSync(join(ROOT, folder), { recursive: true })
        .filter((name) => /\.tsx?$/.test(name))
        .map((name) => readFileSync(join(ROOT, folder, name), 'utf8')),
    )
    .join('\n');
}

/** Such as `bolts.list`, for `boltsApi.list`. */
function operationsIn(source) {
  return [...source.matchAll(/(\w+)Api\.(\w+)/g)].map(([, area, name]) => `${area}.${name}`);
}

it('every action is in the parity test, or has a reason not to be', () => {
  const modules = import.meta.glob('../../src/core/actions/*.ts', { eager: true });
  const declared = Object.values(modules)
    .flatMap((exported) => Object.values(exported).flat())
    .filter((value) => value?.operation && value.command && value.id);
  const listed = new Set(allActions.map(({ id }) => id));
  expect(new Set(declared.map(({ id }) => id).filter((id) => !listed.has(id)))).toEqual(
    new Set(Object.values(ACTIONS_APART).flatMap(wordsOf)),
  );
});

it.each(['cli', 'tui', 'web'])('the %s reaches every operation, or has a reason not to', (end) => {
  const shared = ['actions', 'client', 'flows', 'views'].map((name) => `src/core/${name}`);
  const reached = new Set(operationsIn(sourceOf(end, 'src/terminal', ...shared)));
  const excused = Object.values(NOT_CALLED)
    .flatMap(Object.entries)
    .flatMap(([ends, names]) => (wordsOf(ends).includes(end) ? wordsOf(names) : []));
  const unreached = Object.entries(api)
    .flatMap(([area, operations]) => Object.keys(operations).map((name) => `${area}.${name}`))
    .filter((name) => !reached.has(name));
  expect(unreached.sort()).toEqual(excused.sort());
});
