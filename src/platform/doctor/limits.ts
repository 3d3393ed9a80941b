import type { Check } from '../../agent/checks/check.ts';
import { LIMIT_NAMES, unenforced, type Limit } from '../../agent/limits/report.ts';

export const limitChecks = Object.entries(LIMIT_NAMES).map(([limit, name]): Check => ({
  name,
  advisory: true,
  async run(settings) {
    const why = (await unenforced(settings))[limit as Limit];
    return why ? { ...why, problem: `Not enforced. ${why.problem}` } : 'enforced';
  },
}));
