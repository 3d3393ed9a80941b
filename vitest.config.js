import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

// Without isolation, a worker loads the project's modules once and not for every file.
const slow = {
  isolate: false,
  // A larger young generation spares much collecting.
  execArgv: ['--max-semi-space-size=64', '--min-semi-space-size=32'],
  unstubEnvs: true,
  testTimeout: 180_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 30_000 } },
};
// tests/support/long.ts says what this is for.
const whenLong = (...files) => (process.env.TEST_LONG === '1' ? files : []);
const api = { ...slow, include: ['tests/api/**/*.test.ts'] };

/** What depends most on the database. `odd-input` calls every operation. */
const ON_POSTGRES = [
  ...['odd-input', 'at-once', 'database', 'rows', 'search', 'upgrade', 'monitoring', 'servers'],
  ...['bolts', 'standings', 'statistics', 'billing-year', 'relocation', 'backup-places'],
];

/** The longest files go first, so that no worker is left to finish one alone. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    const isLong = ({ moduleId }) =>
      /parity|pages|access|renewal|cron|cluster|hosting.(staff|install|recovery|faults)/.test(
        moduleId,
      );
    const sorted = await super.sort(files);
    return [...sorted.filter(isLong), ...sorted.filter((file) => !isLong(file))];
  }
}

export default defineConfig({
  test: {
    // Each file that hosts starts its own stack, and much of its time is spent waiting for that.
    maxWorkers: 4,
    allowOnly: false,
    sequence: { sequencer: LongestFirst },
    projects: [
      { test: { ...slow, name: 'unit', include: ['tests/unit/**/*.test.ts'] } },
      { test: { ...api, name: 'api' } },
      {
        test: {
          ...api,
          name: 'api-postgres',
          include: [`tests/api/{${ON_POSTGRES.join()}}.test.ts`, ...whenLong(...api.include)],
          globalSetup: 'tests/support/postgres.ts',
        },
      },
      {
        // React as it is shipped, which draws the TUI in half the time.
        oxc: { jsx: { development: false } },
        test: {
          ...slow,
          name: 'stack',
          env: { NODE_ENV: 'production' },
          include: ['tests/{hosting,cli,tui,web,parity}/**/*.test.{ts,tsx}'],
          globalSetup: 'tests/support/built.ts',
        },
      },
      {
        test: {
          ...slow,
          name: 'cluster',
          // Only root can make network namespaces that are joined to this machine.
          include: process.getuid() === 0 ? ['tests/cluster/**/*.test.{ts,tsx}'] : [],
          globalSetup: ['built', 'postgres', 'network'].map((name) => `tests/support/${name}.ts`),
        },
      },
      {
        test: {
          ...slow,
          name: 'machine',
          include: process.env.TEST_MACHINE === '1' ? ['tests/machine/*.test.ts'] : [],
          globalSetup: 'tests/support/built.ts',
          // Its processor is emulated.
          testTimeout: 20 * 60_000,
          hookTimeout: 40 * 60_000,
          expect: { poll: { timeout: 10 * 60_000, interval: 2000 } },
        },
      },
      {
        test: {
          ...slow,
          name: 'stack-postgres',
          include: whenLong('tests/hosting/renewal.test.ts'),
          globalSetup: ['tests/support/built.ts', 'tests/support/postgres.ts'],
        },
      },
    ],
  },
});
