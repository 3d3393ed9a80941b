import { sitePaths } from '../../core/rules/site-paths.ts';
import type { AgentInput, AgentOutput } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { outputOf } from '../../system/launch.ts';
import { CustomerFault } from '../faults.ts';
import type { Machine } from '../machine.ts';
import { runtimeOf } from '../php/runtimes.ts';
import { readOnly } from '../sandbox/bubblewrap.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import { HANDED_FOLDER, handToSite } from '../sandbox/site-config.ts';
import cachePlugin from './cache-plugin.php?raw';
import installScript from './install.php?raw';
import optimizeScript from './optimize.php?raw';
import { WordpressSource, wordpressVersion } from './source.ts';

function stageOf(spec: SiteSpec): string {
  return `${sitePaths(spec.key).site}/.wordpress-install`;
}

/** WordPress is installed beside the web root and renamed into place: it is whole or absent. */
export class WordpressInstaller {
  readonly source: WordpressSource;

  constructor(
    private readonly machine: Machine,
    private readonly sandboxes: Sandboxes,
  ) {
    this.source = new WordpressSource(machine);
  }

  async inspect(spec: SiteSpec, database?: string): Promise<AgentOutput<'inspectWebRoot'>> {
    const { webRoot } = sitePaths(spec.key);
    const firstEntry = [`${webRoot}/`, '-mindepth', '1', '-print', '-quit'];
    const found = await this.sandboxes.tryRun(spec, {
      chore: true,
      program: 'find',
      args: firstEntry,
    });
    if (found.stdout === '') return { holds: 'nothing' };
    if (database === undefined) return { holds: 'files' };
    const mention = ['-qF', `'${database}'`, `${webRoot}/wp-config.php`];
    const { code } = await this.sandboxes.tryRun(spec, {
      chore: true,
      program: 'grep',
      args: mention,
    });
    return { holds: code === 0 ? 'installed' : 'files' };
  }

  async stage(spec: SiteSpec, signal: AbortSignal): Promise<AgentOutput<'stageWordpress'>> {
    const folder = await this.source.folder();
    await this.discard(spec);
    const copy = { program: 'cp', args: ['-R', '/run/wordpress', stageOf(spec)] };
    const options = readOnly(folder, '/run/wordpress');
    await this.sandboxes.run(spec, { ...copy, options }, { signal });
    return { version: await wordpressVersion(folder) };
  }

  async install(
    spec: SiteSpec,
    install: AgentInput<'installWordpress'>,
    signal: AbortSignal,
  ): Promise<void> {
    const { settings } = this.machine;
    const stage = stageOf(spec);
    await handToSite(this.machine, spec, { 'install-wordpress.php': installScript });
    const args = ['-d', 'error_reporting=E_ERROR', `${HANDED_FOLDER}/install-wordpress.php`];
    const input = JSON.stringify({ ...install, offline: settings.wordpressOffline });
    const php = { program: runtimeOf(this.machine, spec).cli, args, cwd: stage };
    outputOf("WordPress's installer", await this.sandboxes.tryRun(spec, php, { input, signal }));
    await this.optimize(spec, 'plugin', stage);
    // The rename fails if the web root has gained files meanwhile, so none can be lost.
    const move = { program: 'mv', args: ['-T', stage, sitePaths(spec.key).webRoot] };
    await this.sandboxes.run(spec, move, { signal });
  }

  async optimize(
    spec: SiteSpec,
    step: AgentInput<'optimizeWordpress'>['step'],
    root = sitePaths(spec.key).webRoot,
  ): Promise<AgentOutput<'optimizeWordpress'>> {
    await handToSite(this.machine, spec, { 'optimize-wordpress.php': optimizeScript });
    const args = [
      '-n',
      '-d',
      'display_errors=0',
      `${HANDED_FOLDER}/optimize-wordpress.php`,
      root,
      step,
    ];
    const finished = await this.sandboxes.tryRun(
      spec,
      { program: this.machine.programs.php, args },
      { input: cachePlugin },
    );
    if (finished.code !== 0) throw new CustomerFault(finished.stderr.trim());
    return JSON.parse(finished.stdout) as AgentOutput<'optimizeWordpress'>;
  }

  async discard(spec: SiteSpec): Promise<void> {
    await this.sandboxes.run(spec, { chore: true, program: 'rm', args: ['-rf', stageOf(spec)] });
  }
}
