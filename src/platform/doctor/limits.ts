import type { Check } from '../../agent/checks/check.ts';
import {
  foreseenUnenforced,
  LIMIT_NAMES,
  reportedUnenforced,
  type Limit,
} from '../../agent/limits/report.ts';
import { readInstalled } from '../install/units.ts';

export const limitChecks = Object.entries(LIMIT_NAMES).map(([limit, name]): Check => ({
  name,
  advisory: true,
  async run(settings) {
    const reported = await reportedUnenforced(settings);
    // A service is in another cgroup than the shell that asks.
    if (!reported && (await readInstalled('/'))?.data === settings.dataFolder)
      return 'not checked: the services have not started the stack';
    const why = (reported ?? (await foreseenUnenforced(settings)))[limit as Limit];
    return why ? { ...why, problem: `Not enforced. ${why.problem}` } : 'enforced';
  },
}));
