import type { Check } from '../../agent/checks/check.ts';
import type { Settings } from '../settings.ts';

export const sqliteCheck: Check<Settings> = {
  name: 'Database driver',
  async run({ databaseUrl }) {
    if (databaseUrl) return 'PostgreSQL';
    try {
      const { default: Database } = await import('better-sqlite3');
      new Database(':memory:').close();
      return 'SQLite';
    } catch {
      return {
        problem: 'The package better-sqlite3 is not built.',
        fix: 'Run `panel setup --compiler`, then install Bolt Panel again.',
      };
    }
  },
};
