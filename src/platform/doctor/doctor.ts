import { remedyText, type Check, type Problem } from '../../agent/checks/check.ts';
import { dataFolderCheck } from '../../agent/checks/data-folder.ts';
import { firewallCheck } from '../../agent/checks/firewall.ts';
import { namespacesCheck } from '../../agent/checks/namespaces.ts';
import { programsCheck } from '../../agent/checks/programs.ts';
import { wordpressCheck } from '../../agent/checks/wordpress.ts';
import type { AgentSettings } from '../../agent/settings.ts';
import { messageOf } from '../../core/rules/text.ts';
import type { Io } from '../../terminal/io.ts';
import type { Given } from '../../terminal/joined.ts';
import { agentSettingsOf } from '../parts.ts';
import { loadSettings, type Settings } from '../settings.ts';
import { daemonsCheck } from './daemons.ts';
import { diskCheck } from './disk.ts';
import { limitChecks } from './limits.ts';
import { portsCheck } from './ports.ts';
import { sqliteCheck } from './sqlite.ts';

const CHECKS: readonly Check<Settings & AgentSettings>[] = [
  namespacesCheck,
  programsCheck,
  wordpressCheck,
  firewallCheck,
  sqliteCheck,
  dataFolderCheck,
  diskCheck,
  portsCheck,
  daemonsCheck,
  ...limitChecks,
];

interface Finding {
  readonly name: string;
  readonly advisory?: true;
  readonly result: Problem | string;
}

/** With broken settings the other checks still run, on the defaults. */
function checkSettings(given: Given, io: Io): [Settings, Finding] {
  try {
    return [loadSettings(given, io.env), { name: 'Settings', result: 'valid' }];
  } catch (error) {
    const result = { problem: messageOf(error), fix: 'The checks below use the defaults.' };
    return [
      loadSettings({ data: given.data, config: '/dev/null' }, {}),
      { name: 'Settings', result },
    ];
  }
}

export async function doctor(given: Given, io: Io): Promise<number> {
  const [settings, first] = checkSettings(given, io);
  const findings = [first];
  for (const check of CHECKS) {
    const result = await Promise.resolve(agentSettingsOf(settings))
      .then((all) => check.run(all))
      .catch((error: unknown) => ({
        problem: messageOf(error),
        fix: 'Run this as the user of `panel serve`.',
      }));
    findings.push({ name: check.name, advisory: check.advisory, result });
  }
  const rows = findings.map(({ name, advisory, result }) =>
    typeof result === 'string'
      ? { name, ok: true, detail: result }
      : { name, ok: advisory ?? false, warning: advisory, detail: remedyText(result) },
  );
  const lines = rows.map(
    ({ name, ok, warning, detail }) =>
      `${warning ? 'warn' : ok ? 'ok  ' : 'FAIL'}  ${name}: ${detail}`,
  );
  io.stdout.write(`${given.json ? JSON.stringify(rows, null, 2) : lines.join('\n')}\n`);
  return rows.every(({ ok }) => ok) ? 0 : 1;
}
