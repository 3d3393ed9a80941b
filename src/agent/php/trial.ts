import type { SiteSpec } from '../../host/specs.ts';
import { CustomerFault } from '../faults.ts';
import type { Machine } from '../machine.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import { HANDED_FOLDER, handToSite } from '../sandbox/site-config.ts';
import { phpIni } from './config.ts';
import { niceOf } from './nice.ts';
import { runtimeOf } from './runtimes.ts';

/** Not named `.ini`, so that no other PHP of the site reads it. */
const TRIAL_FILE = 'php.trial';

/** Throws with PHP's own words if it complains of the site's settings, or with the machine's if that refuses the priority. */
export async function trySettings(
  machine: Machine,
  sandboxes: Sandboxes,
  spec: SiteSpec,
  previous: SiteSpec,
): Promise<void> {
  const runtime = runtimeOf(machine, spec);
  await handToSite(machine, spec, { [TRIAL_FILE]: phpIni(runtime, spec) });
  const args = [
    ...['-c', `${HANDED_FOLDER}/${TRIAL_FILE}`],
    ...['-d', 'display_startup_errors=1', '-d', 'display_errors=1', '-d', 'log_errors=0'],
    ...['-r', ''],
  ];
  const nice = niceOf(spec) === niceOf(previous) ? undefined : niceOf(spec);
  const { code, stdout, stderr } = await sandboxes.tryRun(spec, {
    chore: true,
    program: runtime.cli,
    args,
    env: { PHP_INI_SCAN_DIR: '' },
    nice,
  });
  if (stderr.includes('cannot set niceness'))
    throw new CustomerFault(`The machine does not allow the priority (nice) ${nice}.`);
  const said = (stdout + stderr).trim().split('\n')[0] ?? '';
  const [, extension, symbol] = /library '(\w+).*undefined symbol: (\w+)/.exec(said) ?? [];
  if (extension)
    throw new CustomerFault(
      `PHP cannot load ${extension}, which needs another extension (for ${symbol}).`,
    );
  if (code !== 0 || said)
    throw new CustomerFault(
      `PHP does not start with these settings: ${said.replace(/ in Unknown on line 0$/, '').slice(0, 400) || `exit code ${code}`}`,
    );
}
